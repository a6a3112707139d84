"""A call's audio on one clock: both tracks, the keys and the turns in them."""

import time
from dataclasses import dataclass

from wozline.audio.alignment import Aligner
from wozline.audio.endpointing import LEAD_IN, Endpointer, Onset, Span
from wozline.audio.g711 import RATE, SILENCE
from wozline.audio.keypad import Keypad
from wozline.client.detecting import Detecting
from wozline.client.lines.line import Connection
from wozline.client.player import Player
from wozline.config.lines import CallSettings
from wozline.corpus.recording import Recording


@dataclass(frozen=True)
class Step:
    caller: bytes  # the new end of the caller's track
    keys: list[str]
    marks: list[Onset | Span]
    prompt_finished: bool


class Media:
    def __init__(
        self, connection: Connection, recording: Recording, settings: CallSettings, detecting: Detecting
    ) -> None:
        self._detecting = detecting
        self._connection = connection
        self._recording = recording
        self._started = time.monotonic()
        self._aligner = Aligner(round(connection.patience * RATE))
        self._keypad = Keypad()
        self._endpointer = Endpointer(settings.pause_seconds, settings.max_turn_seconds)
        self._player = Player(connection)
        self._audible_from: int | None = None
        self._recent = b""
        self.last_arrival = 0.0

    @property
    def now(self) -> float:
        return round(self._position / RATE, 3)

    @property
    def missing(self) -> float:
        return (self._aligner.missing + self._connection.lost) / RATE

    @property
    def held(self) -> bool:
        return self._connection.held

    def unmute(self) -> None:
        """Until this is called, the caller's audio goes nowhere: their track holds silence."""
        self._audible_from = self._position
        self._endpointer.listen(self._audible_from)

    def play(self, ulaw: bytes) -> None:
        self._player.play(ulaw, self._elapsed, self._position)

    def stop(self) -> None:
        self._player.stop(self._position)

    def since(self, start: int) -> bytes:
        """The caller's track from the start of a turn that the last step found."""
        return self._recent[max(0, len(self._recent) - (self._aligner.placed - start)) :]

    async def step(self) -> Step:
        arrived = self._connection.receive()
        if arrived:
            self.last_arrival = self.now
        signalled, self._connection.keys = self._connection.keys, []
        placed = self._aligner.push(arrived, self._elapsed)
        keys = self._keypad.presses(signalled, placed, self.now)
        caller, station = self._record(placed)
        marks = []
        for frame in self._endpointer.frames(placed, station):
            probability = await self._detecting.probability(self._endpointer.detector, frame.samples)
            if mark := self._endpointer.judge(frame, probability):
                marks.append(mark)
            self._player.feed(self._elapsed)  # On a crowded machine, each frame is a long wait.
        self._player.feed(self._elapsed)
        return Step(caller, keys, marks, self._player.finishes(self._elapsed))

    def finish(self) -> Step:
        """End both tracks at this moment."""
        self.stop()
        elapsed = self._elapsed
        rest = self._aligner.push(self._connection.receive(), elapsed) + self._aligner.finish(elapsed)
        caller, station = self._record(rest)
        marks = self._endpointer.feed(rest, station)
        cut = self._endpointer.finish()
        return Step(caller, [], [*marks, cut] if cut else marks, False)

    @property
    def _elapsed(self) -> int:
        return int((time.monotonic() - self._started) * RATE)

    @property
    def _position(self) -> int:
        return self._elapsed + self._aligner.lead

    def _record(self, placed: bytes) -> tuple[bytes, bytes]:
        end = self._aligner.placed
        audible = 0 if self._audible_from is None else min(len(placed), max(0, end - self._audible_from))
        caller = placed[len(placed) - audible :].rjust(len(placed), SILENCE)
        station = self._player.render(len(placed))
        self._recording.add_audio(caller, station)
        self._recent = self._recent[-2 * LEAD_IN :] + caller
        return caller, station
