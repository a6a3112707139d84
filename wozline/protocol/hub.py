"""The WebSocket between a client and the console's hub: events go up, and commands come down.

Each message is one JSON text frame. A client that connects sends the whole journal of each of its
live calls, so the hub keeps nothing that it could not get again.
"""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from wozline.protocol.entries import Entry
from wozline.protocol.hypothesis import Record

PATH = "/hub"
MAX_MESSAGE = 2**21  # room for two minutes of spoken reply

Cause = Literal["busy", "stopping", "disk"]  # of a call being refused


class Message(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    call: str


class Logged(Message):
    kind: Literal["logged"] = "logged"
    number: int  # the entry's place in the journal, from 0
    entry: Entry


class Partial(Message):
    kind: Literal["partial"] = "partial"
    turn: int
    text: str


class Pulse(Message):
    """Sent every second."""

    kind: Literal["pulse"] = "pulse"
    at: float
    missing: float  # the share of the last seconds that no packet filled


class Audio(Message):
    """The caller's µ-law as it arrives, after consent and while somebody listens."""

    kind: Literal["audio"] = "audio"
    ulaw: bytes


class Gone(Message):
    """Nothing more will come about this call."""

    kind: Literal["gone"] = "gone"


class Status(Record):
    """A client's own state, sent every second. Counts run from its start."""

    kind: Literal["status"] = "status"
    client: str  # tells clients apart, and stays the same across a restart
    room: int  # for further calls
    registered: bool | None  # none without a provider
    answered: int
    refused: dict[Cause, int]
    memory_bytes: int
    cpu_seconds: float
    descriptors: int
    threads: int


class Listen(Message):
    kind: Literal["listen"] = "listen"
    on: bool


class Take(Message):
    """The client decides who has a call: the first to ask. A `Handled` entry tells everyone."""

    kind: Literal["take"] = "take"
    wizard: str


class OwnersCommand(Message):
    """The client ignores it unless this wizard has the call."""

    wizard: str


class Release(OwnersCommand):
    kind: Literal["release"] = "release"
    reason: Literal["handed-back", "disconnected"] = "handed-back"


class Transfer(OwnersCommand):
    kind: Literal["transfer"] = "transfer"
    to: str


class PlayPrompt(OwnersCommand):
    kind: Literal["play"] = "play"
    prompt: str


class Reply(Record):
    language: str
    source: str
    engine: str | None


class Speak(OwnersCommand):
    """Audio made for this moment: a prompt with its slots filled, or an interpreted reply."""

    kind: Literal["speak"] = "speak"
    text: str
    ulaw: bytes
    prompt: str | None = None
    reply: Reply | None = None


class Repeat(OwnersCommand):
    kind: Literal["repeat"] = "repeat"


class StopPrompt(OwnersCommand):
    kind: Literal["stop"] = "stop"


class HangUp(OwnersCommand):
    """A prompt that is playing finishes first."""

    kind: Literal["hang-up"] = "hang-up"


class Acted(Message):
    """Puts an action that the console carried out itself, such as an edit, into the journal."""

    kind: Literal["acted"] = "acted"
    wizard: str
    action: str
    turn: int | None = None
    prompt: str | None = None  # the suggestion that was taken or passed over


Event = Annotated[Logged | Partial | Pulse | Audio | Gone | Status, Field(discriminator="kind")]
Command = Annotated[
    Listen | Take | Release | Transfer | PlayPrompt | Speak | Repeat | StopPrompt | HangUp | Acted,
    Field(discriminator="kind"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
