"""The interface that every translation engine stands behind."""

from collections.abc import Sequence
from typing import Protocol

from wozline.protocol.hypothesis import Transcript, Translation


class Translator(Protocol):
    """Translates one language pair. It blocks, and may be called from any thread."""

    def translate(self, sources: Sequence[Transcript], count: int = 1) -> list[Translation]:
        """Up to `count` translations, best first, of one utterance given as an n-best list."""
        ...
