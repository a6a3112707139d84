"""What the station reads of the messages of a Twilio media stream."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from wozline.client.lines.streamed import Unacceptable


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, val_json_bytes="base64")


class Format(_Part):
    encoding: Literal["audio/x-mulaw"]
    sample_rate: Literal[8000]
    channels: Literal[1]


class Start(_Part):
    stream_sid: str
    call_sid: str
    media_format: Format
    custom_parameters: dict[str, str] = {}


class Media(_Part):
    chunk: int
    payload: bytes


class Dtmf(_Part):
    digit: str


class Message(_Part):
    """It holds the one part that its event names."""

    event: str
    start: Start | None = None
    media: Media | None = None
    dtmf: Dtmf | None = None


def parse(text: str | bytes) -> Message:
    try:
        return Message.model_validate_json(text)
    except ValidationError:
        raise Unacceptable("not a message of a µ-law media stream") from None
