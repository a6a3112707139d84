"""Finding the turns in a caller's track."""

from dataclasses import dataclass

from wozline.audio import g711
from wozline.audio.echo import EchoGate
from wozline.audio.g711 import RATE, Samples
from wozline.audio.vad import FRAME, SpeechDetector

LEAD_IN = RATE // 2  # a first "s" is quiet, and comes well before the detector is sure
_TAIL = RATE * 3 // 10
_STARTS, _GOES_ON = 0.5, 0.35
_SILENT = 10 ** (-70 / 10)  # on digital silence the detector drifts towards 0.5
_ONSET_FRAMES = 2  # a click lasts one


@dataclass(frozen=True)
class Onset:
    start: int  # samples, like every position here


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    too_long: bool = False


@dataclass(frozen=True)
class Frame:
    samples: Samples
    end: int
    may_be_speech: bool  # it is neither silence nor echo


class Endpointer:
    """Give it both tracks in step. Before `listen`, it only learns how loud the line's echo is."""

    def __init__(self, pause_seconds: float, max_turn_seconds: float) -> None:
        self._pause = round(pause_seconds * RATE)
        self._longest = round(max_turn_seconds * RATE)
        self.detector = SpeechDetector()
        self._echo = EchoGate()
        self._caller = self._station = b""  # less than a frame of each
        self._position = 0
        self._earliest: int | None = None  # where the next turn may start
        self._start: int | None = None
        self._last_speech = 0
        self._run = 0

    def listen(self, position: int = 0) -> None:
        self._earliest = position

    def feed(self, caller: bytes, station: bytes) -> list[Onset | Span]:
        frames = self.frames(caller, station)
        marks = (self.judge(frame, self.detector.probability(frame.samples)) for frame in frames)
        return [mark for mark in marks if mark]

    def frames(self, caller: bytes, station: bytes) -> list[Frame]:
        """The first half of `feed`, for running many detectors together. Each must be judged, in order."""
        self._caller += caller
        self._station += station
        whole = len(self._caller) // FRAME * FRAME
        frames = []
        for at in range(0, whole, FRAME):
            samples, played = (g711.decode(track[at : at + FRAME]) for track in (self._caller, self._station))
            power = g711.power(samples)
            is_echo = self._echo.explains(power, g711.power(played))
            if self._earliest is not None and self._position >= self._earliest:
                frames.append(Frame(samples, self._position + FRAME, power > _SILENT and not is_echo))
            self._position += FRAME
        self._caller, self._station = self._caller[whole:], self._station[whole:]
        return frames

    def finish(self) -> Span | None:
        """The turn that the end of the call cuts off, if there is one."""
        return self._end(min(self._last_speech + _TAIL, self._position + len(self._caller)))

    def judge(self, frame: Frame, probability: float) -> Onset | Span | None:
        if frame.may_be_speech and probability >= (_STARTS if self._start is None else _GOES_ON):
            self._run += 1
            self._last_speech = frame.end
        else:
            self._run = 0
        if self._start is None:
            if self._run >= _ONSET_FRAMES:
                self._start = max(self._earliest or 0, frame.end - self._run * FRAME - LEAD_IN)
                return Onset(self._start)
        elif frame.end - self._last_speech >= self._pause:
            return self._end(min(self._last_speech + _TAIL, frame.end))
        elif frame.end - self._start >= self._longest:
            return self._end(frame.end, too_long=True)
        return None

    def _end(self, end: int, too_long: bool = False) -> Span | None:
        if self._start is None:
            return None
        span = Span(self._start, end, too_long)
        self._start, self._earliest, self._run = None, end, 0
        return span
