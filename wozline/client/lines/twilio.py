"""Twilio Media Streams: a signed webhook rings, and a WebSocket then carries the call.

The webhook's reply waits for the station, since only an unanswered call can be given a busy signal.
"""

import asyncio
import base64
import functools
import json
import logging
import secrets
from collections import deque
from collections.abc import AsyncIterator

from aiohttp import WSCloseCode, web
from multidict import MultiDictProxy
from twilio import request_validator
from twilio.twiml.voice_response import VoiceResponse
from yarl import URL

from wozline.client.lines.line import Switchboard
from wozline.client.lines.streamed import (
    MAX_MESSAGE,
    StreamedConnection,
    Unacceptable,
    message_allowance,
    next_message,
)
from wozline.client.lines.twilio_messages import Start, parse
from wozline.config.secrets import TWILIO_TOKEN, twilio_token
from wozline.web.sockets import Socket, accept, new_websocket

PATIENCE_SECONDS = 5  # for a webhook's body, and for a stream's first messages
DEAD_SECONDS = 60
_STREAM_SECONDS = 15  # from the answer to the start of its stream
_MAX_WEBHOOK = 16384  # bytes
_REMEMBERED_CALLS = 10_000
_STREAM_PATH = "/twilio/stream"

log = logging.getLogger(__name__)


class TwilioConnection(StreamedConnection):
    line = "twilio"

    def __init__(self, call_sid: str) -> None:
        super().__init__()
        self.call_sid = call_sid
        self.decided = asyncio.Event()  # the station has answered or refused
        self._settled = asyncio.Event()  # the stream has started, or never will
        self._socket: Socket | None = None
        self._stream_sid = ""

    async def answer(self) -> None:
        self.decided.set()
        try:
            await asyncio.wait_for(self._settled.wait(), _STREAM_SECONDS)
        except TimeoutError:
            log.warning("Twilio opened no stream: let WebSockets through to %s", _STREAM_PATH)
            await self.hang_up()

    async def refuse(self) -> None:
        await self.hang_up()

    def send(self, ulaw: bytes) -> None:
        self._tell("media", media={"payload": base64.b64encode(ulaw).decode()})

    def clear(self) -> None:
        self._tell("clear")

    async def hang_up(self) -> None:
        self.closed = True
        self.decided.set()
        self._settled.set()
        if self._socket:
            self._socket.close()

    async def listen(self, socket: Socket, start: Start, messages: AsyncIterator[str | bytes]) -> None:
        self._socket, self._stream_sid, self._answered = socket, start.stream_sid, True
        self._settled.set()
        chunk = -1
        try:
            while (text := await next_message(messages, DEAD_SECONDS)) is not None:
                message = parse(text)
                if message.event == "stop":
                    return
                if message.event in ("connected", "start") or (
                    message.media and message.media.chunk <= chunk
                ):
                    raise Unacceptable("a message out of order")
                if message.media:
                    chunk = message.media.chunk
                    self._hear(message.media.payload)
                elif message.dtmf:
                    self._press(message.dtmf.digit)
        finally:
            self.closed = True

    def _tell(self, event: str, **parts: dict[str, str]) -> None:
        if self._socket:
            self._socket.send(json.dumps({"event": event, "streamSid": self._stream_sid, **parts}))


class TwilioLine:
    def __init__(self, public_url: str) -> None:
        self._url = public_url
        self._validator = request_validator.RequestValidator(twilio_token())
        self._awaited: dict[str, TwilioConnection] = {}  # by the token of their stream
        self._seen: deque[str] = deque(maxlen=_REMEMBERED_CALLS)  # a signature has no date

    def routes(self, switchboard: Switchboard) -> list[web.RouteDef]:
        return [
            web.post("/twilio/voice", functools.partial(self._ring, switchboard)),
            web.get(_STREAM_PATH, self._stream),
        ]

    async def _ring(self, switchboard: Switchboard, request: web.Request) -> web.Response:
        call_sid = (await self._signed_form(request)).get("CallSid")
        if not call_sid or call_sid in self._seen:
            raise web.HTTPConflict(text="This is not a new call.")
        self._seen.append(call_sid)
        connection = TwilioConnection(call_sid)
        switchboard.ring(connection)
        await connection.decided.wait()
        reply = VoiceResponse()
        if connection.closed:
            reply.reject(reason="busy")
        else:
            token = secrets.token_urlsafe()
            self._awaited[token] = connection
            asyncio.get_running_loop().call_later(_STREAM_SECONDS, self._awaited.pop, token, None)
            stream = reply.connect().stream(url=self._url.replace("https", "wss", 1) + _STREAM_PATH)
            stream.parameter(name="token", value=token)
            reply.hangup()
        return web.Response(text=str(reply), content_type="text/xml")

    async def _signed_form(self, request: web.Request) -> MultiDictProxy[str]:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                body = await request.clone(client_max_size=_MAX_WEBHOOK).read()
        except (TimeoutError, ConnectionError):
            raise web.HTTPRequestTimeout from None
        form = URL.build(query_string=body.decode(errors="replace"), encoded=True).query
        signature = request.headers.get(request_validator.SIGNATURE_HEADER, "")
        algorithm = request_validator.get_signature_algorithm(
            request.headers.get(request_validator.SIGNATURE_SETTINGS_HEADER)
        )
        # Twilio signed the address that it called, not the one that a proxy passes on.
        url = self._url + request.rel_url.raw_path_qs
        if not self._validator.validate(url, form, signature, algorithm):
            raise web.HTTPForbidden(text=f"A wrong signature: check {TWILIO_TOKEN} and phone.public_url.")
        return form

    async def _stream(self, request: web.Request) -> web.WebSocketResponse:
        if not self._awaited:
            raise web.HTTPForbidden(text="No call is waiting for its stream.")
        websocket = new_websocket(MAX_MESSAGE)
        async with accept(request, websocket, message_allowance()) as socket:
            messages = aiter(socket)
            try:
                if start := await self._start(messages):
                    await self._claim(start).listen(socket, start, messages)
            except Unacceptable as fault:
                log.warning("a Twilio stream is ended: %s", fault)
                socket.close(WSCloseCode.POLICY_VIOLATION, str(fault))
        return websocket

    async def _start(self, messages: AsyncIterator[str | bytes]) -> Start | None:
        for event in ("connected", "start"):
            if (text := await next_message(messages, PATIENCE_SECONDS)) is None:
                return None
            if (message := parse(text)).event != event:
                raise Unacceptable("a message out of order")
        return message.start

    def _claim(self, start: Start) -> TwilioConnection:
        connection = self._awaited.pop(start.custom_parameters.get("token", ""), None)
        if connection is None or connection.closed or connection.call_sid != start.call_sid:
            raise Unacceptable("a token that is wrong, used or too old")
        return connection
