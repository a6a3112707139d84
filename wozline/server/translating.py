"""Translation for the server's requests, by whatever models are published at that moment."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Self

from wozline.config.study import Study
from wozline.config.translation import WHISPER
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.server.building import Build, Followed, Watch
from wozline.translation import first_use, learned
from wozline.translation.engines.consensus import ALTERNATIVES
from wozline.translation.engines.panel import Panel
from wozline.translation.material import Material
from wozline.translation.rescoring import Rescorer, rescoring_task
from wozline.translation.store import ModelStore


class Translating:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, study: Study) -> None:
        self._material = material = Material(study)
        self._panels = {
            languages: Panel(material.outside_engines(languages), WHISPER in engines)
            for languages, engines in material.routes.items()
        }
        self._learned = {pair: Followed(first_use.task_of(pair), learned.load) for pair in material.learned}
        self._rescorer = Followed(rescoring_task(study.language), Rescorer.load)
        self._watch = Watch(self._take_up_models)

    def __enter__(self) -> Self:
        for panel in self._panels.values():
            panel.prepare()
        self._watch.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._watch.stop()
        for panel in self._panels.values():
            panel.close()

    def rescore(self, transcripts: Sequence[Transcript], language: str) -> tuple[Transcript, ...]:
        rescorer = self._rescorer.model
        wanted = len(transcripts) > 1 and language == self._material.study.language
        return rescorer.rescore(transcripts) if rescorer and wanted else tuple(transcripts)

    def may_ask_whisper(self, source: str, targets: Sequence[str]) -> bool:
        return any(WHISPER in self._material.routes.get((source, target), ()) for target in targets)

    def speech(
        self,
        transcripts: Sequence[Transcript],
        source: str,
        targets: Sequence[str],
        whisper: Callable[[], Transcript | None] | None = None,
    ) -> dict[str, tuple[Translation, ...]]:
        """A language that no engine answers for is left out. `whisper` translates the audio to English."""
        # Engines go by confidence, which must not undo the order that rescoring gave.
        falling = accumulate((transcript.confidence for transcript in transcripts), min)
        sources = [t.model_copy(update={"confidence": c}) for t, c in zip(transcripts, falling, strict=True)]
        panels = {target: self._panels.get((source, target)) for target in targets if sources}
        return {
            target: tuple(translations)
            for target, panel in panels.items()
            if panel and (translations := panel.translate(sources, ALTERNATIVES, whisper))
        }

    def text(self, text: str, source: str, target: str) -> tuple[Translation, ...]:
        return self.speech([Transcript(text=text, confidence=1)], source, [target]).get(target, ())

    def _take_up_models(self) -> list[Build]:
        study, missing = self._material.study, list[Build]()
        for languages, followed in self._learned.items():
            folder = first_use.existing_model(self._material, languages)
            followed.follow(folder)
            self._panels[languages].learned = followed.model
            if folder is None and (self._material.grammar or self._material.listed(languages)):
                missing.append((first_use.__name__, str(study.folder), *languages))
        self._rescorer.follow(ModelStore(study.data).current(rescoring_task(study.language)))
        return missing
