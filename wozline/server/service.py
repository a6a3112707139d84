"""The TCP service: one request on each connection, and no state between requests."""

import asyncio
import ctypes
import hmac
import logging
import secrets
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from wozline.audio.g711 import RATE
from wozline.config.secrets import LINK_SECRET, link_secret, require_secret_off_loopback
from wozline.config.study import Study
from wozline.errors import WozlineError
from wozline.protocol.framing import Connection, ProtocolError
from wozline.protocol.hypothesis import Transcript
from wozline.protocol.requests import (
    MAX_TURN_SECONDS,
    VERSION,
    End,
    Greeting,
    Hello,
    Partial,
    Recognise,
    Recognised,
    Refusal,
    Request,
    Synthesise,
    Translate,
    Translated,
    Understand,
    Understood,
    Working,
    proof,
)
from wozline.server.recogniser import Recogniser
from wozline.server.translating import Translating
from wozline.server.turn import Turn
from wozline.server.understanding import Understanding
from wozline.server.voices import Voices
from wozline.server.workers import Workers

log = logging.getLogger(__name__)

IDLE_SECONDS = 30
REQUEST_SECONDS = 10  # from connecting to naming the request
HEARTBEAT_SECONDS = 3
MAX_REQUESTS = 256
MAX_CONNECTIONS = 3 * MAX_REQUESTS
MAX_REQUEST_BYTES = 1 << 15


async def run(study: Study, ready: Callable[[], None]) -> None:
    """Serves until it is cancelled."""
    require_secret_off_loopback("server", study.server.host)
    server = study.server
    tls = server.tls(study.folder)
    async with serving(study, server.host, server.port, link_secret(), tls, expects_calls=True):
        ready()
        await asyncio.Event().wait()


@asynccontextmanager
async def serving(
    study: Study,
    host: str,
    port: int,
    secret: str | None,
    tls: ssl.SSLContext | None = None,
    *,
    expects_calls: bool = False,
) -> AsyncIterator[int]:
    """Loads the models and listens. Yields the port, which the system chooses if `port` is 0."""
    async with AsyncExitStack() as stack:
        try:
            # Bound before the models load, so that a taken port is reported at once.
            listener = await asyncio.start_server(
                lambda *streams: service.accept(*streams),
                host,
                port,
                start_serving=False,
                ssl=tls,
                ssl_handshake_timeout=REQUEST_SECONDS if tls else None,
            )
        except OSError as error:
            raise study.server.cannot_listen("The server", error) from None
        stack.callback(listener.close)
        # On this thread, so that Ctrl-C interrupts a download.
        recogniser = Recogniser(study.recognition, study.language, study.folder)
        translating = stack.enter_context(Translating(study))
        understanding = stack.enter_context(Understanding(study))
        service = Service(recogniser, translating, understanding, Voices(study.voices, study.folder), secret)
        stack.push_async_callback(service.close)
        await listener.start_serving()
        if expects_calls:
            asyncio.get_running_loop().run_in_executor(None, recogniser.warm_up)
        yield listener.sockets[0].getsockname()[1]


class Service:
    def __init__(
        self,
        recogniser: Recogniser,
        translating: Translating,
        understanding: Understanding,
        voices: Voices,
        secret: str | None,
    ):
        self._recogniser = recogniser
        self._translating = translating
        self._understanding = understanding
        self._voices = voices
        self._secret = secret
        self._workers = Workers(recogniser.workers)
        self._connections: set[asyncio.Task[None]] = set()
        self._requests = 0

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= MAX_CONNECTIONS:
            writer.close()
            return
        task = asyncio.create_task(self._serve(Connection(reader, writer, IDLE_SECONDS)))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.close())

    async def close(self) -> None:
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)
        self._workers.close()

    async def _serve(self, connection: Connection) -> None:
        with suppress(OSError):
            await connection.send(await self._outcome(connection))
            # Closing with audio unread would reset the connection, and lose the last message.
            await asyncio.wait_for(connection.closed_by_peer(), 2)

    async def _outcome(self, connection: Connection) -> End | Refusal:
        try:
            request = await asyncio.wait_for(self._request(connection), REQUEST_SECONDS)
            if self._requests >= MAX_REQUESTS:
                return Refusal(reason=f"it is busy with {MAX_REQUESTS} requests.", retry=True)
            self._requests += 1
            heartbeat = asyncio.create_task(_beat(connection))
            try:
                await self._answer(request, connection)
            finally:
                heartbeat.cancel()
                self._requests -= 1
                if not self._requests:
                    _return_freed_memory()
        except (ConnectionError, ssl.SSLError):
            raise
        except TimeoutError:
            return Refusal(reason="the request came too slowly.", retry=True)
        except WozlineError as error:
            return Refusal(reason=str(error))
        except Exception:
            log.exception("A request failed.")
            return Refusal(reason="it failed, and its log says why.")
        return End()

    async def _request(self, connection: Connection) -> Request:
        challenge = secrets.token_hex(16)
        await connection.send(Greeting(version=VERSION, challenge=challenge))
        hello = await connection.receive(MAX_REQUEST_BYTES)
        if not isinstance(hello, Hello):
            raise ProtocolError("the first message must be a hello.")
        if hello.version != VERSION:
            raise ProtocolError(f"it speaks version {VERSION} of the protocol, not {hello.version}.")
        expected = proof(self._secret, challenge)
        if self._secret and not hmac.compare_digest(hello.proof.encode(), expected.encode()):
            raise WozlineError(f"the secret is wrong. Give {LINK_SECRET} the same value for every role.")
        request = await connection.receive(MAX_REQUEST_BYTES)
        if not isinstance(request, Request):
            raise ProtocolError("a request must follow the hello.")
        return request

    async def _answer(self, request: Request, connection: Connection) -> None:
        match request:
            case Recognise():
                await self._recognise(request, connection)
            case Translate(text=text, source=source, target=target):
                translations = await asyncio.to_thread(self._translating.text, text, source, target)
                await connection.send(Translated(translations=translations))
            case Understand(text=text, language=language):
                heard = [Transcript(text=text, confidence=1)]
                meaning = await asyncio.to_thread(self._understanding.meaning, heard, language)
                await connection.send(Understood(meaning=meaning))
            case Synthesise(text=text, language=language):
                await connection.send(await asyncio.to_thread(self._voices.speak, text, language))

    async def _recognise(self, request: Recognise, connection: Connection) -> None:
        turn = Turn(request, self._recogniser, self._workers, self._translating, self._understanding)

        async def answer() -> None:
            partials = (lambda text: connection.send(Partial(text=text))) if request.partials else None
            await connection.send(Recognised(hypothesis=await turn.first(partials)))
            if richer := await turn.richer():
                await connection.send(Recognised(hypothesis=richer))

        tasks = [asyncio.create_task(answer()), asyncio.create_task(_listen(connection, turn))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*done)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _listen(connection: Connection, turn: Turn) -> None:
    """Feeds the turn. Returns when the asker has gone, and the answer is no longer wanted."""
    received = 0
    async with asyncio.timeout(MAX_TURN_SECONDS + IDLE_SECONDS):
        while isinstance(item := await connection.receive(), bytes):
            received += len(item)
            if received > MAX_TURN_SECONDS * RATE:
                raise WozlineError(f"a turn may last {MAX_TURN_SECONDS} s at most.")
            await turn.add(item)
    if not isinstance(item, End):
        raise ProtocolError("only audio and an end may follow a request to recognise.")
    turn.end()
    await connection.closed_by_peer()


def _return_freed_memory() -> None:
    """glibc keeps what each worker's thread has freed, which is some 75 MB a thread."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


async def _beat(connection: Connection) -> None:
    with suppress(OSError):
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await connection.send(Working())
