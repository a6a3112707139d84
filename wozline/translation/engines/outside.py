"""What the outside engines share: they take one text, and may fail."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wozline.config.translation import EngineSettings
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.protocol.requests import MAX_TEXT_LENGTH

MOST_BYTES = 1 << 20  # that are read of an engine's answer


@dataclass
class OutsideTranslator(ABC):
    name: str
    settings: EngineSettings
    pair: tuple[str, str]
    folder: Path

    def translate(self, sources: Sequence[Transcript], count: int = 1) -> list[Translation]:
        text = " ".join(sources[0].text.split()) if sources else ""
        return (
            self._translate(text, count) if text else [Translation(text="", confidence=0, engine=self.name)]
        )

    @abstractmethod
    def check(self) -> None:
        """Raise the fault that would stop every translation, without sending text anywhere."""

    @abstractmethod
    def _translate(self, text: str, count: int) -> list[Translation]: ...

    def _translation(self, text: str, confidence: float, unknown: Sequence[str] = ()) -> Translation:
        text = " ".join(text.replace("\0", " ").split())
        if not 0 < len(text) <= 4 * MAX_TEXT_LENGTH:
            raise self._fault(f"its translation has {len(text)} characters")
        confidence *= self.settings.confidence or self.usual_confidence
        return Translation(text=text, confidence=confidence, engine=self.name, unknown=tuple(unknown))

    @property
    @abstractmethod
    def usual_confidence(self) -> float:
        """How far an engine of this kind is trusted, unless the study says otherwise."""

    def _fault(self, cause: str) -> WozlineError:
        """The server logs this, so `cause` must not quote the text."""
        return WozlineError(f'The translation engine "{self.name}" failed: {cause}.')
