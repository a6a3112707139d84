"""The browser phone: a page, and a WebSocket for each call.

Binary messages are 8 kHz µ-law, both ways. A text message from the page is one key, and one to the
page is `answered`, `busy` or `clear`. Either side hangs up by closing.
"""

import functools
from collections import Counter
from contextlib import AbstractAsyncContextManager

from aiohttp import WSCloseCode, hdrs, web

from wozline.audio.g711 import RATE
from wozline.client.lines.line import Connection, Switchboard
from wozline.client.speaker_pages import SpeakerPages
from wozline.client.web import STATIC, public_site
from wozline.config.address import is_loopback
from wozline.config.study import Study
from wozline.web.serving import visitor
from wozline.web.sockets import Allowance, Socket, accept, new_websocket

MAX_MESSAGE = 4096  # bytes
CALLS_PER_VISITOR = 4
_MAX_TOKEN = 128
_KEYS = frozenset("0123456789*#")
_BURST_SECONDS = 10  # a mobile network holds audio back, and then delivers it all at once


class BrowserConnection(Connection):
    line = "browser"

    def __init__(self, socket: Socket, token: str | None) -> None:
        super().__init__()
        self.token = token
        self._socket = socket
        self._received = bytearray()
        self._answered = False
        self._audio_allowance = Allowance(1.25 * RATE, _BURST_SECONDS * RATE)
        self._key_allowance = Allowance(10, 40)

    async def answer(self) -> None:
        self._answered = True
        self._socket.send("answered")

    async def refuse(self) -> None:
        self._socket.send("busy")
        await self.hang_up()

    def receive(self) -> bytes:
        ulaw = bytes(self._received)
        self._received.clear()
        return ulaw

    def send(self, ulaw: bytes) -> None:
        self._socket.send(ulaw)

    def clear(self) -> None:
        self._socket.send("clear")

    async def hang_up(self) -> None:
        self.closed = True
        self._socket.close()

    async def listen(self) -> None:
        try:
            async for message in self._socket:
                if isinstance(message, bytes) and self._audio_allowance.spend(len(message)):
                    self._received += message if self._answered else b""
                elif isinstance(message, str) and message in _KEYS and self._key_allowance.spend():
                    self.keys.append(message)
                else:
                    self._socket.close(WSCloseCode.POLICY_VIOLATION, "not a key, or faster than a phone")
                    return
        finally:
            self.closed = True


class BrowserLine:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._calls: Counter[str] = Counter()  # by visitor

    def open(self, switchboard: Switchboard) -> AbstractAsyncContextManager[str]:
        return public_site(self._study, self.routes(switchboard))

    def routes(self, switchboard: Switchboard) -> list[web.RouteDef]:
        return [
            web.get("/", self._page),
            web.get("/phone/about", self._about),
            web.get("/phone/call", functools.partial(self._call, switchboard)),
            *SpeakerPages(self._study).routes(),
        ]

    async def _page(self, _request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "phone.html")

    async def _about(self, _request: web.Request) -> web.Response:
        return web.json_response({"name": self._study.name, "language": self._study.language})

    async def _call(self, switchboard: Switchboard, request: web.Request) -> web.WebSocketResponse:
        # A personal link's token comes as the subprotocol, which proxies do not log as they do a URL.
        token = request.headers.get(hdrs.SEC_WEBSOCKET_PROTOCOL, "")[:_MAX_TOKEN]
        websocket, caller = new_websocket(MAX_MESSAGE, token), visitor(request)
        async with accept(request, websocket, Allowance(100, 60 * _BURST_SECONDS)) as socket:
            connection = BrowserConnection(socket, token or None)
            if self._calls[caller] >= CALLS_PER_VISITOR and not is_loopback(caller):
                await connection.refuse()
                return websocket
            self._calls += Counter([caller])
            try:
                switchboard.ring(connection)
                await connection.listen()
            finally:
                self._calls -= Counter([caller])
        return websocket
