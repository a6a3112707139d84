"""Finds the speech in a turn as it arrives, and cuts a long turn into pieces at its pauses.

The cuts depend on the audio alone, so a turn gives the same pieces streamed or sent whole.
"""

from typing import NamedTuple

import numpy as np

from wozline.audio import g711
from wozline.audio.g711 import RATE, Samples
from wozline.audio.vad import FRAME, SpeechDetector


def _frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


STARTS, GOES_ON = 0.4, 0.25  # probabilities of speech
LEAD = _frames(0.35)  # kept before the first speech, which the detector notices late
PAUSE = _frames(0.25)  # the shortest pause, and what is kept after the last speech
SHORTEST = _frames(6)  # a shorter piece goes on past a pause, since Whisper needs context
LONG_PAUSE = _frames(3)  # ends a piece of any length
LONGEST = _frames(24)


class Span(NamedTuple):
    """In samples from the start of the turn."""

    start: int
    end: int


class Pieces:
    def __init__(self) -> None:
        self.closed: list[Span] = []
        self._ulaw = bytearray()
        self._detector = SpeechDetector()
        self._probabilities: list[float] = []
        self._start: int | None = None  # the open piece's first frame
        self._quiet = 0  # frames since the last speech

    def __len__(self) -> int:
        return len(self._ulaw)

    @property
    def open(self) -> Span | None:
        """The piece that may still grow. It stays the same all through a pause."""
        if self._start is None:
            return None
        end = len(self._probabilities) - max(0, self._quiet - PAUSE)
        return Span(self._start * FRAME, end * FRAME)

    @property
    def spans(self) -> list[Span]:
        return [*self.closed, self.open] if self.open else list(self.closed)

    @property
    def speaking(self) -> bool:
        return self._start is not None and self._quiet < PAUSE

    @property
    def hushed(self) -> bool:
        """The latest frame had no speech, so a pause may be beginning."""
        return self._quiet > 0

    def samples(self, span: Span) -> Samples:
        return g711.decode(bytes(self._ulaw[span.start : span.end]))

    def add(self, ulaw: bytes) -> None:
        self._ulaw += ulaw
        for start in range(len(self._probabilities) * FRAME, len(self._ulaw) - FRAME + 1, FRAME):
            self._step(self._detector.probability(self.samples(Span(start, start + FRAME))))

    def finish(self) -> None:
        """Follows the audio with a pause, in which the detector can still notice a last short word."""
        self.add(g711.SILENCE * (PAUSE * FRAME))

    def _step(self, probability: float) -> None:
        self._probabilities.append(probability)
        now = len(self._probabilities)
        self._quiet = 0 if probability >= (GOES_ON if self.speaking else STARTS) else self._quiet + 1
        if self._start is None:
            if not self._quiet:
                self._start = max(now - 1 - LEAD, self.closed[-1].end // FRAME if self.closed else 0)
        elif (self._quiet == PAUSE and now - self._start >= SHORTEST) or self._quiet == LONG_PAUSE:
            self.closed = self.spans
            self._start = None
        elif now - self._start >= LONGEST:
            middle = now - LONGEST // 2
            cut = middle + int(np.argmin(self._probabilities[middle : now - SHORTEST // 2]))
            self.closed.append(Span(self._start * FRAME, cut * FRAME))
            self._start = cut
