"""The station's side of a call: what goes down the line, and the same on the station's track."""

from wozline.audio.g711 import RATE, SILENCE
from wozline.client.lines.line import Connection

_PACKET = RATE // 50
_AHEAD = RATE * 9 // 5  # rides out a stall of the media loop
_PIECE = 10 * _PACKET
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

    def feed(self, elapsed: int) -> None:
        """Top up the line's queue."""
        end = (elapsed - self._started + _AHEAD) // _PIECE * _PIECE
        if piece := self._prompt[self._sent : end]:
            self._connection.send(piece)
            self._sent += len(piece)

    def finishes(self, elapsed: int) -> bool:
        """True once, when the prompt has played to its end."""
        finished = self.playing and elapsed - self._started >= len(self._prompt) + _IN_FLIGHT
        if finished:
            self._prompt = b""
        return finished

    def render(self, samples: int) -> bytes:
        """The next stretch of the station's track."""
        track, self._unrendered = self._unrendered[:samples], self._unrendered[samples:]
        self._rendered += samples
        return track.ljust(samples, SILENCE)
