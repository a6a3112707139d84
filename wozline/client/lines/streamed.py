"""What the lines share that carry a call over one TCP connection, with the audio in order."""

import asyncio
from collections.abc import AsyncIterator

from wozline.audio.g711 import RATE
from wozline.client.lines.line import KEYS, Connection
from wozline.web.sockets import Allowance

MAX_MESSAGE = 4096  # bytes
_BURST_SECONDS = 10  # a mobile network holds audio back, and then delivers it all at once


class Unacceptable(Exception):
    """The peer sent what no phone would. The text never quotes it, so it may be logged."""


def audio_allowance() -> Allowance:
    """Audio that comes faster than it can be spoken would fill the disk."""
    return Allowance(1.25 * RATE, _BURST_SECONDS * RATE)


def message_allowance() -> Allowance:
    return Allowance(150, 60 * _BURST_SECONDS)


async def next_message(messages: AsyncIterator[str | bytes], seconds: float) -> str | bytes | None:
    """None once the socket has closed. A message that is dripped byte by byte counts as none yet."""
    try:
        async with asyncio.timeout(seconds):
            return await anext(messages, None)
    except TimeoutError:
        raise Unacceptable("too slow") from None


class StreamedConnection(Connection):
    def __init__(self) -> None:
        super().__init__()
        self._answered = False
        self._received = bytearray()
        self._audio_allowance = audio_allowance()
        self._key_allowance = Allowance(10, 40)

    def receive(self) -> bytes:
        ulaw = bytes(self._received)
        self._received.clear()
        return ulaw

    def _hear(self, ulaw: bytes) -> None:
        if not self._audio_allowance.spend(len(ulaw)):
            raise Unacceptable("audio faster than speech")
        if self._answered and not self.closed:
            self._received += ulaw

    def _press(self, key: str) -> None:
        if key not in KEYS or not self._key_allowance.spend():
            raise Unacceptable("not a key, or faster than a finger")
        self.keys.append(key)
