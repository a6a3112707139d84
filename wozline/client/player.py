"""The station's side of a call: what goes down the line, and the same on the station's track."""

from wozline.audio.g711 import RATE, SILENCE
from wozline.client.lines.line import Connection

_PACKET = RATE // 50
_AHEAD = RATE * 9 // 10  # rides out a stall of the media loop
_IN_FLIGHT = 2 * _PACKET


class Player:
    """`elapsed` is real time and `position` is the tracks' clock, both in samples."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._prompt = b""
        self._started = 0
        self._sent = 0
        self._rendered = 0
        self._unrendered = b""

    @property
    def playing(self) -> bool:
        return bool(self._prompt)

    def play(self, ulaw: bytes, elapsed: int, position: int) -> None:
        self.stop(position)
        self._prompt = ulaw + SILENCE * (-len(ulaw) % _PACKET)
        self._started, self._sent = elapsed, 0
        self._unrendered += self._prompt
        self.feed(elapsed)

    def stop(self, position: int) -> None:
        if self._prompt:
            self._connection.clear()
        self._prompt = b""
        due = max(0, position - self._rendered)
        self._unrendered = self._unrendered[:due].ljust(due, SILENCE)

    def feed(self, elapsed: int) -> bool:
        """Top up the line's queue. True when the prompt has just played to its end."""
        played = elapsed - self._started
        if self._prompt and played >= len(self._prompt) + _IN_FLIGHT:
            self._prompt = b""
            return True
        if piece := self._prompt[self._sent : (played + _AHEAD) // _PACKET * _PACKET]:
            self._connection.send(piece)
            self._sent += len(piece)
        return False

    def render(self, samples: int) -> bytes:
        """The next stretch of the station's track."""
        track, self._unrendered = self._unrendered[:samples], self._unrendered[samples:]
        self._rendered += samples
        return track.ljust(samples, SILENCE)
