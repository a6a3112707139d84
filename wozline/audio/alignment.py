"""Keeping audio that arrives with no timestamps on the call's clock."""

from wozline.audio import g711
from wozline.audio.g711 import RATE, SILENCE

_SLACK = RATE * 50 // 1000  # packets and reads each come in steps of 20 ms
_STALL = RATE * 120 // 1000
_ADRIFT = RATE * 160 // 1000
_QUIET = 10 ** (-45 / 10)


class Aligner:
    """Adds silence for audio that never came, and never drops or changes audio that did.

    Audio that is later than `patience` is taken for lost. All lengths and times are in samples.
    """

    def __init__(self, patience: int) -> None:
        self._patience = patience
        self._burst = patience // 5  # how long after a stall its late packets may still pour in
        self.placed = 0
        self.missing = 0
        self.lead = 0  # how far a fast sender has pushed the clock ahead of real time
        self._held = b""
        self._last_arrival = -_STALL
        self._stalled = True
        self._burst_ends: int | None = None
        self._on_time = 0

    def push(self, ulaw: bytes, elapsed: int) -> bytes:
        """What to append to the track, given what has arrived by now."""
        if ulaw:
            if self._stalled:
                self._stalled, self._burst_ends = False, elapsed + self._burst
            self._held += ulaw
            self._last_arrival = elapsed
        elif elapsed - self._last_arrival >= _STALL:
            self._stalled = True
        behind = elapsed + self.lead - self.placed - len(self._held)
        self.lead += max(0, -behind - _SLACK)
        if behind <= _SLACK:
            self._on_time, self._burst_ends = elapsed, None
            return self._release(0)
        if not self._held:
            return self._release(behind - self._patience)
        if self._burst_ends is not None:
            if elapsed < self._burst_ends:
                return b""
            self._on_time, self._burst_ends = elapsed, None
            return self._release(behind - (elapsed - self._last_arrival))
        # Single lost packets add up. Their time is given back in a pause, so that no word is torn.
        if elapsed - self._on_time > self._patience and (
            behind > _ADRIFT or g711.power(g711.decode(self._held)) < _QUIET
        ):
            self._on_time = elapsed
            return self._release(behind)
        return self._release(0)

    def finish(self, elapsed: int) -> bytes:
        return self._release(0) + self._release(elapsed + self.lead - self.placed)

    def _release(self, gap: int) -> bytes:
        track, self._held = SILENCE * gap + self._held, b""
        self.placed += len(track)
        self.missing += max(0, gap)
        return track
