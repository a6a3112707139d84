"""The messages between the server and those who ask it. docs/protocol.md gives their order."""

import hmac
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, TypeAdapter

from wozline.protocol.hypothesis import Hypothesis, Meaning, Record, Translation

VERSION = 1
MAX_TURN_SECONDS = 120
MAX_TEXT_LENGTH = 2000

Priority = Literal["live", "backlog"]
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]


class Greeting(Record):
    type: Literal["greeting"] = "greeting"
    version: int
    challenge: str


class Hello(Record):
    type: Literal["hello"] = "hello"
    version: int
    proof: str = ""


class Recognise(Record):
    type: Literal["recognise"] = "recognise"
    language: Language
    translate_to: tuple[Language, ...] = Field((), max_length=16)
    priority: Priority = "live"
    partials: bool = False
    word_times: bool = False


class Translate(Record):
    type: Literal["translate"] = "translate"
    text: Text
    source: Language
    target: Language


class Synthesise(Record):
    type: Literal["synthesise"] = "synthesise"
    text: Text
    language: Language


class Understand(Record):
    type: Literal["understand"] = "understand"
    text: Text
    language: Language


class Ping(Record):
    type: Literal["ping"] = "ping"


class Partial(Record):
    type: Literal["partial"] = "partial"
    text: str


class Recognised(Record):
    type: Literal["recognised"] = "recognised"
    hypothesis: Hypothesis


class Translated(Record):
    type: Literal["translated"] = "translated"
    translations: tuple[Translation, ...]


class Understood(Record):
    type: Literal["understood"] = "understood"
    meaning: Meaning | None


class Working(Record):
    """Sent while the server has nothing to say, so that a slow one can be told from a dead one."""

    type: Literal["working"] = "working"


class End(Record):
    """Ends a turn's audio, or the server's answers."""

    type: Literal["end"] = "end"


class Refusal(Record):
    type: Literal["refusal"] = "refusal"
    reason: str
    retry: bool = False  # the same request may succeed later


Request = Recognise | Translate | Understand | Synthesise | Ping
Answer = Partial | Recognised | Translated | Understood | Working | End | Refusal
Message = Greeting | Hello | Request | Answer
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def proof(secret: str | None, challenge: str) -> str:
    """Shows that the secret is known, without sending it."""
    return hmac.new(secret.encode(), challenge.encode(), "sha256").hexdigest() if secret else ""
