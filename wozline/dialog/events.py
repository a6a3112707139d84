"""What goes into the state machine, and what comes out."""

from dataclasses import dataclass, field
from typing import Literal, Self

from wozline.protocol.entries import Ending, Handover, RequestState
from wozline.protocol.hypothesis import Hypothesis, Meaning, Word


@dataclass(frozen=True, kw_only=True)
class Event:
    at: float


class Answered(Event):
    pass


class Tick(Event):
    pass


class PromptFinished(Event):
    """The prompt played to its end. One that is stopped or replaced is not reported."""


class SpeechStarted(Event):
    pass


class Resumed(Event):
    """The caller had the call on hold. No ticks came meanwhile."""


class CallerHungUp(Event):
    pass


@dataclass(frozen=True)
class Pressed(Event):
    key: str


@dataclass(frozen=True)
class Identified(Event):
    position: int | None = None  # of their next scenario on their sheet
    all_done: bool = False
    last_call: bool = False


class CodeRefused(Event):
    pass


class Admitted(Event):
    """The caller is a guest or has been identified, so the conversation can start."""


class TurnedAway(Event):
    pass


@dataclass(frozen=True)
class SpeechEnded(Event):
    turn: int
    too_long: bool = False


@dataclass(frozen=True)
class Recognised(Event):
    turn: int
    text: str
    confidence: float
    meaning: Meaning | None = None
    words: tuple[Word, ...] = ()

    @classmethod
    def of(cls, turn: int, heard: Hypothesis, at: float) -> Self:
        words = heard.transcripts[0].words if heard.transcripts else ()
        return cls(turn, heard.text, heard.confidence, heard.meaning, words, at=at)


@dataclass(frozen=True)
class NotRecognised(Event):
    """The server is away, so there is no point in waiting."""

    turn: int


@dataclass(frozen=True)
class WizardTook(Event):
    wizard: str
    reason: Literal["taken", "transferred"] = "taken"


@dataclass(frozen=True)
class WizardLeft(Event):
    reason: Literal["handed-back", "disconnected"]


@dataclass(frozen=True)
class WizardPlayed(Event):
    prompt: str | None


class WizardStopped(Event):
    pass


class WizardHungUp(Event):
    pass


@dataclass(frozen=True)
class Play:
    """Replaces whatever is playing."""

    prompt: str
    answers: int | None = None
    numbers: tuple[int, ...] = ()  # read out after it
    pieces: tuple[str, ...] = ()  # if given, these are joined and played under the prompt's name


@dataclass(frozen=True)
class PlayForWizard:
    """The wizard's choice may go out."""

    answers: int | None = None


@dataclass(frozen=True)
class Stop:
    pass


@dataclass(frozen=True)
class Enter:
    state: str


@dataclass(frozen=True)
class Note:
    standing: RequestState


@dataclass(frozen=True)
class TakeConsent:
    prompt: str


@dataclass(frozen=True)
class Identify:
    """To be answered with `Identified` or `CodeRefused`."""

    code: str | None = field(repr=False)  # none for a caller whom their link identifies


@dataclass(frozen=True)
class Admit:
    """From now on the caller is recorded."""


@dataclass(frozen=True)
class Finish:
    """The caller has seen their scenario through."""


@dataclass(frozen=True)
class Score:
    question: str
    score: int


@dataclass(frozen=True)
class HandOver:
    wizard: str | None
    reason: Handover


@dataclass(frozen=True)
class Close:
    ending: Ending


Action = (
    Play
    | PlayForWizard
    | Stop
    | Enter
    | Note
    | TakeConsent
    | Identify
    | Admit
    | Finish
    | Score
    | HandOver
    | Close
)
