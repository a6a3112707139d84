"""Asterisk's AudioSocket: a TCP connection for each call, opened by Asterisk.

A message is a kind byte, a big-endian 16-bit length and a payload. Audio is 8 kHz little-endian PCM16.
"""

import asyncio
import contextlib
import ipaddress
import logging
import struct
from collections.abc import AsyncIterator

import numpy as np

from wozline.audio import g711
from wozline.audio.g711 import RATE, SILENCE
from wozline.client.lines.line import KEYS, Switchboard
from wozline.client.lines.streamed import MAX_MESSAGE, StreamedConnection, Unacceptable, message_allowance
from wozline.config.lines import AudioSocketSettings

PATIENCE_SECONDS = 5  # for the UUID, and for the rest of a message that has begun
DEAD_SECONDS = 60
_HEADER = struct.Struct("!BH")
_HANG_UP, _UUID, _KEY, _AUDIO, _ERROR = 0x00, 0x01, 0x03, 0x10, 0xFF
_WIDEBAND = range(0x11, 0x19)
_FRAME = RATE // 50
_CATCH_UP_SECONDS = 0.2
_BEEP = g711.encode((6000 * np.sin(2 * np.pi * 425 / RATE * np.arange(RATE // 2))).astype(np.int16))
_BUSY_TONE = (_BEEP + SILENCE * len(_BEEP)) * 3

log = logging.getLogger(__name__)


async def _read(reader: asyncio.StreamReader, seconds: float) -> tuple[int, bytes]:
    try:
        async with asyncio.timeout(seconds):
            start = await reader.readexactly(1)
        async with asyncio.timeout(PATIENCE_SECONDS):
            kind, length = _HEADER.unpack(start + await reader.readexactly(2))
            if length > MAX_MESSAGE:
                raise Unacceptable(f"a message of {length} bytes, where the limit is {MAX_MESSAGE}")
            return kind, await reader.readexactly(length)
    except TimeoutError:
        raise Unacceptable("too slow") from None


class AudioSocketConnection(StreamedConnection):
    line = "audiosocket"

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._writer = writer
        self._unsent = b""
        self._refused = False

    async def answer(self) -> None:
        self._answered = True

    async def refuse(self) -> None:
        """Asterisk has answered already, and the protocol has no word for busy."""
        self._unsent, self._refused = _BUSY_TONE, True

    def send(self, ulaw: bytes) -> None:
        self._unsent += ulaw

    def clear(self) -> None:
        self._unsent = b""

    async def hang_up(self) -> None:
        self.closed = True
        if not self._writer.is_closing():
            self._write(_HANG_UP, b"")
            self._writer.close()

    async def speak(self) -> None:
        """Asterisk neither paces nor clears, and drops a call after two seconds without a message."""
        loop = asyncio.get_running_loop()
        due = loop.time()
        while not self._writer.is_closing() and (self._unsent or not self._refused):
            if self._writer.transport.get_write_buffer_size() > MAX_MESSAGE:
                self._writer.transport.abort()
                return
            frame, self._unsent = self._unsent[:_FRAME], self._unsent[_FRAME:]
            self._write(_AUDIO, g711.decode(frame.ljust(_FRAME, SILENCE)).astype("<i2").tobytes())
            due = max(due + _FRAME / RATE, loop.time() - _CATCH_UP_SECONDS)
            await asyncio.sleep(due - loop.time())
        await self.hang_up()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        allowance = message_allowance()
        while allowance.spend():
            kind, payload = await _read(reader, DEAD_SECONDS)
            if kind in (_HANG_UP, _ERROR):
                return
            if kind == _AUDIO and len(payload) % 2 == 0:
                self._hear(g711.encode(np.frombuffer(payload, "<i2").astype(np.int16)))
            elif kind == _KEY and len(payload) == 1:
                # Asterisk reports fax tones as keys too.
                if (key := chr(payload[0])) in KEYS:
                    self._press(key)
            elif kind in _WIDEBAND:
                raise Unacceptable("audio above 8 kHz; end the dial string with /c(slin)")
            else:
                raise Unacceptable(f"a message of kind {kind:#04x} and {len(payload)} bytes")
        raise Unacceptable("too many messages")

    def _write(self, kind: int, payload: bytes) -> None:
        # One write, since Asterisk gives up on a message that stalls for 5 ms.
        self._writer.write(_HEADER.pack(kind, len(payload)) + payload)


class AudioSocketLine:
    def __init__(self, settings: AudioSocketSettings) -> None:
        self._settings = settings
        self._sockets: dict[asyncio.StreamWriter, asyncio.Task[None]] = {}

    @contextlib.asynccontextmanager
    async def open(self, switchboard: Switchboard) -> AsyncIterator[str]:
        def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            if self._admits(writer.get_extra_info("peername")):
                self._sockets[writer] = asyncio.create_task(self._serve(switchboard, reader, writer))
            else:
                writer.transport.abort()

        try:
            server = await asyncio.start_server(connected, self._settings.host, self._settings.port)
        except OSError as error:
            raise self._settings.cannot_listen("The AudioSocket line", error) from None
        try:
            yield self._settings.authority
        finally:
            server.close()
            for writer in self._sockets:
                writer.transport.abort()
            await asyncio.gather(*self._sockets.values())

    def _admits(self, peer: tuple[str, int] | None) -> bool:
        """Only on loopback may the list be empty."""
        allow = self._settings.allow
        return peer is not None and (not allow or any(ipaddress.ip_address(peer[0]) in net for net in allow))

    async def _serve(
        self, switchboard: Switchboard, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        connection = AudioSocketConnection(writer)
        try:
            kind, payload = await _read(reader, PATIENCE_SECONDS)
            if (kind, len(payload)) != (_UUID, 16):
                raise Unacceptable("the first message is not a UUID")
            switchboard.ring(connection)
            speaking = asyncio.create_task(connection.speak())
            try:
                await connection.listen(reader)
            finally:
                speaking.cancel()
        except Unacceptable as fault:
            log.warning("an AudioSocket connection is ended: %s", fault)
        except (asyncio.IncompleteReadError, OSError):
            pass  # this is how Asterisk says that the caller has hung up
        finally:
            del self._sockets[writer]
            await connection.hang_up()
