"""A WebSocket that a slow or flooding peer cannot turn against the others."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import WSCloseCode, WSMsgType, web

_MAX_UNSENT = 4096  # messages


class Allowance:
    """A token bucket: `rate` a second on average, and `burst` at once."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._at = burst, time.monotonic()

    def spend(self, amount: float = 1) -> bool:
        now = time.monotonic()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._rate), now
        if amount > self._left:
            return False
        self._left -= amount
        return True


class Socket:
    """Sending never waits. A peer that falls too far behind is dropped."""

    def __init__(self, websocket: web.WebSocketResponse, allowance: Allowance | None) -> None:
        self._websocket = websocket
        self._allowance = allowance
        self._unsent: asyncio.Queue[str | bytes | None] = asyncio.Queue()
        self._closing: tuple[int, str] | None = None

    @property
    def unsent(self) -> int:
        return self._unsent.qsize()

    def send(self, message: str | bytes) -> None:
        if self.unsent >= _MAX_UNSENT:
            self.close(WSCloseCode.TRY_AGAIN_LATER, "too slow")
        if not self._closing:
            self._unsent.put_nowait(message)

    def close(self, code: int = WSCloseCode.OK, reason: str = "") -> None:
        """What was sent before still goes out first."""
        if not self._closing:
            self._closing = code, reason
            self._unsent.put_nowait(None)

    async def __aiter__(self) -> AsyncIterator[str | bytes]:
        async for message in self._websocket:
            if self._allowance and not self._allowance.spend():
                self.close(WSCloseCode.POLICY_VIOLATION, "too many messages")
            if self._closing or message.type is WSMsgType.ERROR:
                return
            yield message.data

    async def write(self) -> None:
        with suppress(ConnectionError):
            while (message := await self._unsent.get()) is not None:
                if isinstance(message, str):
                    await self._websocket.send_str(message)
                else:
                    await self._websocket.send_bytes(message)
            code, reason = self._closing or (WSCloseCode.OK, "")
            await self._websocket.close(code=code, message=reason.encode())


@asynccontextmanager
async def accept(
    request: web.Request, websocket: web.WebSocketResponse, allowance: Allowance | None = None
) -> AsyncIterator[Socket]:
    await websocket.prepare(request)
    socket = Socket(websocket, allowance)
    writing = asyncio.create_task(socket.write())
    try:
        yield socket
    finally:
        socket.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(writing, 2)


def new_websocket(max_message: int, *protocols: str) -> web.WebSocketResponse:
    # Compression would only delay audio.
    return web.WebSocketResponse(
        max_msg_size=max_message, compress=False, heartbeat=10, timeout=1, protocols=protocols
    )
