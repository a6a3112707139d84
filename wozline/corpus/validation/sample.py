"""Drawing a sample by dialog length, as the LC-STAR corpora were validated."""

from collections.abc import Iterator
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.exports.model import Utterance
from wozline.corpus.exports.selection import Selection
from wozline.corpus.markup import is_noise
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.tables.review import Judgement, Sample, SecondTranscript
from wozline.corpus.texts import best_texts
from wozline.errors import WozlineError

WORDS = 500
BANDS = {"short": 0.1, "medium": 0.3, "long": 0.6}  # each third of the dialogs, and its share of the words


def draw_sample(corpus: Corpus, seed: int, author: str, words: int = WORDS) -> Sample:
    """From what a release would hold. The same corpus and seed give the same sample."""
    rows: list[Judgement | SecondTranscript] = []
    with Selection(corpus) as selection:
        for band, turn, utterance in _fragments(selection, Random(seed), words):
            for language, translated in utterance.translations.items():
                for link in translated.links:
                    source = " ".join(utterance.sentences[n - 1] for n in link.source)
                    target = " ".join(translated.sentences[n - 1] for n in link.target)
                    rows.append(
                        Judgement(turn_id=turn.id, band=band, language=language, source=source, target=target)
                    )
            if utterance.is_speech:
                rows.append(SecondTranscript(first_id=best_texts(turn)[turn.language].id))
        if not rows:
            raise WozlineError(f"There is nothing to validate. {selection.why_empty()}")
    with corpus.writing() as session:
        session.add(sample := Sample(seed=seed, words=words, author=author))
        session.flush()
        for row in rows:
            row.sample_id = sample.id
        session.add_all(rows)
    return sample


def find_sample(session: Session, number: int | None = None) -> Sample:
    """Without a number, the latest."""
    query = select(Sample).order_by(Sample.id.desc()).limit(1)
    if sample := session.scalar(query if number is None else query.filter_by(id=number)):
        return sample
    raise WozlineError("No sample has been drawn yet." if number is None else f"There is no sample {number}.")


def _fragments(selection: Selection, random: Random, words: int) -> Iterator[tuple[str, Turn, Utterance]]:
    """Runs of turns from a random start. Calls are short, so a band takes as many dialogs as it needs."""
    lengths = selection.dialog_lengths()
    for third, (band, share) in enumerate(BANDS.items()):
        calls = [call for _, call in lengths[third * len(lengths) // 3 : (third + 1) * len(lengths) // 3]]
        random.shuffle(calls)
        wanted = round(share * words)
        while calls and wanted > 0:
            call = selection.session.get_one(Call, calls.pop())
            dialog, turns = selection.dialog(call), {turn.number: turn for turn in call.turns}
            if dialog is None:
                continue
            utterances = dialog.utterances
            # Going round to the beginning gives a dialog's first turns the same chance as its last.
            first = random.randrange(len(utterances))
            for utterance in utterances[first:] + utterances[:first]:
                if wanted > 0:
                    wanted -= _length(utterance)
                    yield band, turns[utterance.number], utterance


def _length(utterance: Utterance) -> int:
    return sum(not is_noise(word) for word in utterance.words)
