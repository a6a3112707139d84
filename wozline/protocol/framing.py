"""Frames on a TCP stream: a kind byte, a big-endian 32-bit length, and JSON or µ-law."""

import asyncio
import struct

from pydantic import ValidationError

from wozline.errors import WozlineError
from wozline.protocol.requests import MESSAGE, Message

HEADER = struct.Struct(">cI")
JSON, AUDIO = b"J", b"A"
MAX_FRAME_BYTES = 1 << 20


class ProtocolError(WozlineError):
    """The other side broke the protocol."""


def invalid(error: ValidationError) -> ProtocolError:
    """Names the first fault of a message without repeating its text, which may be a transcript."""
    fault = error.errors()[0]
    return ProtocolError(f"invalid {'.'.join(map(str, fault['loc'])) or 'message'}: {fault['msg']}")


class Connection:
    """Raises `OSError` when the other side is gone, or silent for `idle_seconds`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, idle_seconds: float):
        self._reader = reader
        self._writer = writer
        self._idle_seconds = idle_seconds

    async def send(self, item: Message | bytes) -> None:
        if isinstance(item, bytes):
            for start in range(0, len(item), MAX_FRAME_BYTES):
                self._write(AUDIO, item[start : start + MAX_FRAME_BYTES])
        else:
            self._write(JSON, item.model_dump_json().encode())
        async with asyncio.timeout(self._idle_seconds):
            await self._writer.drain()

    async def receive(self, limit: int = MAX_FRAME_BYTES) -> Message | bytes:
        try:
            async with asyncio.timeout(self._idle_seconds):
                kind, length = HEADER.unpack(await self._reader.readexactly(HEADER.size))
                if kind not in (JSON, AUDIO):
                    raise ProtocolError(f"a frame is of kind {kind!r}, not {JSON!r} or {AUDIO!r}")
                if length > limit:
                    raise ProtocolError(f"a frame has {length} bytes, and the limit is {limit}")
                payload = await self._reader.readexactly(length)
            return payload if kind == AUDIO else MESSAGE.validate_json(payload)
        except asyncio.IncompleteReadError:
            raise ConnectionResetError("the connection was closed") from None
        except TimeoutError:
            raise TimeoutError(f"nothing came for {self._idle_seconds:g} s") from None
        except ValidationError as error:
            raise invalid(error) from None

    async def closed_by_peer(self) -> None:
        """Returns when the other side has closed. What it still sends is dropped."""
        try:
            while await self._reader.read(1 << 16):
                pass
        except OSError:
            return

    def close(self) -> None:
        self._writer.close()

    def _write(self, kind: bytes, payload: bytes) -> None:
        self._writer.write(HEADER.pack(kind, len(payload)) + payload)
