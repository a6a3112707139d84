"""The asking side of the server's protocol. The media process uses it, so it imports nothing heavy."""

import asyncio
import ssl
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import ValidationError

from wozline.errors import WozlineError
from wozline.protocol.framing import Connection, ProtocolError, invalid
from wozline.protocol.hypothesis import Hypothesis, Meaning, Record, Translation
from wozline.protocol.requests import (
    VERSION,
    End,
    Greeting,
    Hello,
    Message,
    Partial,
    Ping,
    Priority,
    Recognise,
    Recognised,
    Refusal,
    Request,
    Synthesise,
    Translate,
    Translated,
    Understand,
    Understood,
    proof,
)

Audio = AsyncIterable[bytes] | bytes
R = TypeVar("R", bound=Record)


class ServerUnavailable(WozlineError):
    """The server is unreachable, dead or busy. The same request may succeed later."""


@dataclass(frozen=True)
class ServerStub:
    """Opens one connection for each request, so that a balancer can spread them."""

    host: str
    port: int
    secret: str | None = field(default=None, repr=False)
    patience: float = 15.0  # seconds of silence after which the server counts as dead
    tls: ssl.SSLContext | None = None

    async def recognise(
        self,
        audio: Audio,
        language: str,
        translate_to: Sequence[str] = (),
        priority: Priority = "live",
        *,
        word_times: bool = False,
        on_partial: Callable[[str], None] | None = None,
        on_hypothesis: Callable[[Hypothesis], None] | None = None,
    ) -> Hypothesis:
        """Recognise one turn of 8 kHz µ-law, which may still be being spoken.

        `on_hypothesis` gets the first result at once, and perhaps a richer one after it.
        The last of them is returned.
        """
        request = _checked(
            Recognise,
            language=language,
            translate_to=translate_to,
            priority=priority,
            partials=on_partial is not None,
            word_times=word_times,
        )
        latest = None
        try:
            async with aclosing(self._ask(request, audio)) as answers:
                async for answer in answers:
                    if isinstance(answer, Partial) and on_partial:
                        on_partial(answer.text)
                    elif isinstance(answer, Recognised):
                        latest = answer.hypothesis
                        if on_hypothesis:
                            on_hypothesis(latest)
        except ServerUnavailable:
            if latest is None:
                raise
        if latest is None:
            raise self._unavailable("it ended without a hypothesis")
        return latest

    async def translate(self, text: str, source: str, target: str) -> tuple[Translation, ...]:
        """Alternatives, best first. There are none while the pair has no engine."""
        answers = self._ask(_checked(Translate, text=text, source=source, target=target))
        results = [answer async for answer in answers if isinstance(answer, Translated)]
        return results[0].translations if results else ()

    async def synthesise(self, text: str, language: str) -> bytes:
        """The text spoken, as 8 kHz µ-law."""
        answers = self._ask(_checked(Synthesise, text=text, language=language))
        return b"".join([answer async for answer in answers if isinstance(answer, bytes)])

    async def understand(self, text: str, language: str) -> Meaning | None:
        """None while the language has no model."""
        answers = self._ask(_checked(Understand, text=text, language=language))
        results = [answer async for answer in answers if isinstance(answer, Understood)]
        return results[0].meaning if results else None

    async def ping(self) -> None:
        """Returns if the server is up and accepts the secret."""
        async for _ in self._ask(Ping()):
            pass

    async def _ask(self, request: Request, audio: Audio | None = None) -> AsyncGenerator[Message | bytes]:
        connection = sending = None
        try:
            opening = asyncio.open_connection(self.host, self.port, ssl=self.tls)
            connection = Connection(*await asyncio.wait_for(opening, self.patience), self.patience)
            greeting = await connection.receive()
            if not isinstance(greeting, Greeting):
                raise ProtocolError("it did not greet")
            await connection.send(Hello(version=VERSION, proof=proof(self.secret, greeting.challenge)))
            await connection.send(request)
            if audio is not None:
                sending = asyncio.create_task(_send_audio(connection, audio))
            while not isinstance(answer := await connection.receive(), End):
                if isinstance(answer, Refusal):
                    refused = WozlineError(f"The server refused to {request.type}: {answer.reason}")
                    raise self._unavailable(answer.reason) if answer.retry else refused
                yield answer
        except (OSError, ProtocolError) as error:
            if sending and sending.done():
                sending.result()  # A fault in the caller's own audio is not the server's.
            raise self._unavailable(str(error) or "it did not answer") from None
        finally:
            if sending:
                sending.cancel()
            if connection:
                connection.close()

    def _unavailable(self, cause: str) -> ServerUnavailable:
        return ServerUnavailable(f"The server at {self.host}:{self.port} is unavailable: {cause}")


def _checked(request: type[R], **fields: object) -> R:
    try:
        return request.model_validate(fields)
    except ValidationError as error:
        raise invalid(error) from None


async def _send_audio(connection: Connection, audio: Audio) -> None:
    try:
        # A broken connection is reported by the reading side, which may have the server's reason.
        with suppress(ConnectionError, TimeoutError):
            if isinstance(audio, bytes):
                await connection.send(audio)
            else:
                async for chunk in audio:
                    await connection.send(bytes(chunk))
            await connection.send(End())
    except Exception:
        connection.close()
        raise
