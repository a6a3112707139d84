"""The browser phone: a page, and a WebSocket for each call.

Binary messages are 8 kHz µ-law, both ways. A text message from the page is one key, and one to the
page is `answered`, `busy` or `clear`. Either side hangs up by closing.
"""

import functools
from collections import Counter

from aiohttp import WSCloseCode, hdrs, web

from wozline.client.lines.line import Switchboard
from wozline.client.lines.streamed import (
    MAX_MESSAGE,
    StreamedConnection,
    Unacceptable,
    message_allowance,
    next_message,
)
from wozline.client.speaker_pages import SpeakerPages
from wozline.client.web import STATIC
from wozline.config.address import is_loopback
from wozline.config.study import Study
from wozline.web.serving import visitor
from wozline.web.sockets import Socket, accept, new_websocket

CALLS_PER_VISITOR = 4
DEAD_SECONDS = 15  # the page sends audio without a pause
_MAX_TOKEN = 128


class BrowserConnection(StreamedConnection):
    line = "browser"
    patience = 2.0  # The page never pauses, so what a mobile network holds back is still to come.

    def __init__(self, socket: Socket, token: str | None) -> None:
        super().__init__()
        self.token = token
        self._socket = socket

    async def answer(self) -> None:
        self._answered = True
        self._socket.send("answered")

    async def refuse(self) -> None:
        self._socket.send("busy")
        await self.hang_up()

    def send(self, ulaw: bytes) -> None:
        self._socket.send(ulaw)

    def clear(self) -> None:
        self._socket.send("clear")

    async def hang_up(self) -> None:
        self.closed = True
        self._socket.close()

    async def listen(self) -> None:
        messages = aiter(self._socket)
        try:
            while (message := await next_message(messages, DEAD_SECONDS)) is not None:
                if isinstance(message, bytes):
                    self._hear(message)
                else:
                    self._press(message)
        except Unacceptable as fault:
            self._socket.close(WSCloseCode.POLICY_VIOLATION, str(fault))
        finally:
            self.closed = True


class BrowserLine:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._calls: Counter[str] = Counter()  # by visitor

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
        async with accept(request, websocket, message_allowance()) as socket:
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
