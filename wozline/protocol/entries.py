"""What happens in a call. The journal stores these, and the console follows a live call by them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from wozline.protocol.hypothesis import Hypothesis, Record

Ending = Literal["dialog", "caller", "wizard", "time-limit", "no-code", "interrupted"]
Handover = Literal[
    "taken", "transferred", "handed-back", "disconnected", "idle", "unclaimed", "time-limit", "finished"
]


class Timed(Record):
    at: float  # seconds on the tracks' clock


class Opened(Timed):
    kind: Literal["opened"] = "opened"
    started_at: datetime
    line: str
    language: str
    staffed: bool  # the console rings for it
    synthetic: bool = False  # the caller said that it is a program
    tag: str | None = None  # by which such a caller finds its call


class Consented(Timed):
    kind: Literal["consented"] = "consented"
    wording: str  # of the prompt that asked for it
    version: str | None = None


class Identified(Timed):
    """Who is calling: a speaker, or a guest with the reference by which they can withdraw."""

    kind: Literal["identified"] = "identified"
    speaker: str | None = None
    reference: str | None = None
    scenario: str | None = None
    position: int | None = None  # of the scenario on the speaker's sheet


class Finished(Timed):
    """The caller spoke and the dialog came to its end, however the call ends after this."""

    kind: Literal["finished"] = "finished"


class Scored(Timed):
    kind: Literal["scored"] = "scored"
    question: str
    score: int


class StateEntered(Timed):
    kind: Literal["state"] = "state"
    state: str


class RequestState(Record):
    """How far the automaton has got with one of the caller's requests."""

    number: int
    status: Literal["open", "answered", "dropped"]
    type: str | None = None
    form: str | None = None
    values: dict[str, str | int] = {}  # by slot
    concepts: dict[str, str] = {}  # of those slots
    question: Literal["type", "form", "slot", "confirm", "correction"] | None = None  # what it asks next
    slot: str | None = None
    keys: dict[str, str] | None = None  # once the keypad is offered: its menu, or none of it for digits
    again: bool = False  # the question was not answered the last time


class Enquired(Timed, RequestState):
    """It comes just before the prompt that it explains."""

    kind: Literal["request"] = "request"


class Handled(Timed):
    """From now on this wizard runs the call, or the automaton when there is none."""

    kind: Literal["handled"] = "handled"
    wizard: str | None
    reason: Handover


class PromptStarted(Timed):
    kind: Literal["prompt"] = "prompt"
    prompt: str | None  # an interpreted reply has no name
    text: str
    seconds: float
    digest: str  # SHA-256 of the µ-law, which tells recordings of one prompt apart
    wizard: str | None
    answers: int | None = None  # the turn that was waiting for it


class PromptEnded(Timed):
    kind: Literal["prompt-ended"] = "prompt-ended"
    cut: bool


class KeyPressed(Timed):
    kind: Literal["key"] = "key"
    key: str


class TurnStarted(Timed):
    kind: Literal["turn-started"] = "turn-started"
    turn: int
    start: float


class TurnEnded(Timed):
    kind: Literal["turn-ended"] = "turn-ended"
    turn: int
    start: float
    end: float
    mode: Literal["auto", "assisted"]


class Heard(Timed):
    """A turn may be heard more than once, and the last hypothesis stands."""

    kind: Literal["heard"] = "heard"
    turn: int
    hypothesis: Hypothesis


class Unheard(Timed):
    """The server could not take the turn, which now waits in the database."""

    kind: Literal["unheard"] = "unheard"
    turn: int


class Replied(Timed):
    """A turn of the dialog's second speaker, as a span on the station's track."""

    kind: Literal["replied"] = "replied"
    turn: int
    start: float
    end: float
    wizard: str
    language: str
    source: str
    translation: str
    engine: str | None  # none when the wizard wrote or changed the translation


class WizardActed(Timed):
    """Any action of a wizard that no other entry shows."""

    kind: Literal["wizard"] = "wizard"
    wizard: str
    action: str
    turn: int | None = None
    prompt: str | None = None  # the suggestion that was taken or passed over


class Alarm(Timed):
    kind: Literal["alarm"] = "alarm"
    alarm: Literal["no-audio"]
    raised: bool


class Closed(Timed):
    """The call is over. Hypotheses still under way may follow."""

    kind: Literal["closed"] = "closed"
    ending: Ending
    missing: float = 0  # seconds of the caller's track that no packet filled


Entry = Annotated[
    Opened
    | Consented
    | Identified
    | Finished
    | Scored
    | StateEntered
    | Enquired
    | Handled
    | PromptStarted
    | PromptEnded
    | KeyPressed
    | TurnStarted
    | TurnEnded
    | Heard
    | Unheard
    | Replied
    | WizardActed
    | Alarm
    | Closed,
    Field(discriminator="kind"),
]
ENTRY: TypeAdapter[Entry] = TypeAdapter(Entry)
