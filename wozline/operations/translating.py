"""A study's translation with no server running."""

from collections.abc import Sequence

from wozline.config.study import Study
from wozline.config.translation import LEARNED
from wozline.corpus.memory import remembered_first
from wozline.corpus.store import Corpus
from wozline.corpus.training import checked_turns
from wozline.errors import WozlineError
from wozline.operations.retraining import held_out_sets
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.translation.bitext import Pair
from wozline.translation.engines.consensus import ALTERNATIVES
from wozline.translation.engines.panel import Panel
from wozline.translation.evaluation import study_engines
from wozline.translation.material import Languages, Material


class StudyTranslator:
    """Translates as the station would: the memory first, then the consensus of the engines."""

    def __init__(self, study: Study, languages: Languages) -> None:
        material = Material(study)
        learned = study_engines(material, languages).get(LEARNED)
        self._corpus, self._languages = Corpus(study), languages
        self._panel = Panel(material.outside_engines(languages))
        self._panel.learned = learned
        self._panel.prepare(wait=True)

    def translate(self, sources: Sequence[Transcript], count: int = 1) -> list[Translation]:
        offered = self._panel.translate(sources, ALTERNATIVES)
        with self._corpus.reading() as session:
            return list(remembered_first(session, sources[0].text, *self._languages, offered))[:count]


def held_out_pairs(material: Material, languages: Languages) -> list[Pair]:
    turns = list(checked_turns(Corpus(material.study)))
    if sets := held_out_sets(turns, material.bitext(languages), languages):
        return [pair for pairs in sets.values() for pair in pairs]
    raise WozlineError(
        f"The study has no checked test calls or held-out bitext from {' to '.join(languages)} yet. "
        "Name the files to score on."
    )
