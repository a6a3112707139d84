"""Translation for the server's requests, by whatever models are published at that moment."""

import logging
import threading
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Generic, Self, TypeVar

from wozline.config.study import Study
from wozline.config.translation import WHISPER
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.server.building import Builders
from wozline.translation import first_use, learned
from wozline.translation.engines.consensus import ALTERNATIVES
from wozline.translation.engines.panel import Panel
from wozline.translation.material import Material
from wozline.translation.rescoring import Rescorer, rescoring_task
from wozline.translation.store import ModelStore

POLL_SECONDS = 0.5

log = logging.getLogger(__name__)

Model = TypeVar("Model")


class _Followed(Generic[Model]):
    """A loaded model that follows the folder in use."""

    def __init__(self, task: str, load: Callable[[Path], Model]) -> None:
        self._task, self._load = task, load
        self._folder: Path | None = None
        self.model: Model | None = None

    def follow(self, folder: Path | None) -> None:
        if folder == self._folder:
            return
        self._folder = folder
        try:
            self.model = self._load(folder) if folder else None
        except Exception as error:  # A damaged model must not stop the next one from being taken up.
            self.model = None  # The one before may have been retired.
            log.error("The %s model cannot be loaded: %s", self._task, error)
        else:
            log.info("The %s model is %s.", self._task, folder or "withdrawn")


class Translating:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, study: Study) -> None:
        self._material = material = Material(study)
        self._panels = {
            languages: Panel(material.outside_engines(languages), WHISPER in engines)
            for languages, engines in material.routes.items()
        }
        self._learned = {pair: _Followed(first_use.task_of(pair), learned.load) for pair in material.learned}
        self._rescorer = _Followed(rescoring_task(study.language), Rescorer.load)
        self._builders = Builders(study.folder)
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="models", daemon=True)

    def __enter__(self) -> Self:
        for panel in self._panels.values():
            panel.prepare()
        self._take_up_models()
        self._watcher.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._closing.set()
        self._watcher.join()
        self._builders.stop()
        for panel in self._panels.values():
            panel.close()

    def rescore(self, transcripts: Sequence[Transcript], language: str) -> tuple[Transcript, ...]:
        rescorer = self._rescorer.model
        wanted = len(transcripts) > 1 and language == self._material.study.language
        return rescorer.rescore(transcripts) if rescorer and wanted else tuple(transcripts)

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

    def _watch(self) -> None:
        while not self._closing.wait(POLL_SECONDS):
            try:
                self._take_up_models()
            except (WozlineError, OSError) as error:
                log.error("The study's models cannot be read: %s", error)
                self._closing.wait(60 * POLL_SECONDS)

    def _take_up_models(self) -> None:
        study, missing = self._material.study, []
        for languages, followed in self._learned.items():
            folder = first_use.existing_model(self._material, languages)
            followed.follow(folder)
            self._panels[languages].learned = followed.model
            if folder is None and (self._material.grammar or self._material.listed(languages)):
                missing.append(languages)
        self._rescorer.follow(ModelStore(study.data).current(rescoring_task(study.language)))
        self._builders.advance(missing)
