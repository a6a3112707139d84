"""Translation for the server's requests."""

from collections.abc import Callable, Sequence
from typing import Self

from wozline.config.study import Study
from wozline.protocol.hypothesis import Transcript, Translation


class Translating:
    def __init__(self, study: Study) -> None:
        self._study = study

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        pass

    def rescore(self, transcripts: Sequence[Transcript], language: str) -> tuple[Transcript, ...]:
        return tuple(transcripts)

    def speech(
        self,
        transcripts: Sequence[Transcript],
        source: str,
        targets: Sequence[str],
        whisper: Callable[[], Transcript | None] | None = None,
    ) -> dict[str, tuple[Translation, ...]]:
        if transcripts and "en" in targets and whisper and (heard := whisper()):
            return {
                "en": (Translation(text=heard.text, confidence=heard.confidence * 0.45, engine="whisper"),)
            }
        return {}

    def text(self, text: str, source: str, target: str) -> tuple[Translation, ...]:
        return ()
