"""The caller's turns on their way to the server, while they are still being spoken."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable

from wozline.audio.endpointing import Onset, Span
from wozline.audio.g711 import RATE
from wozline.client.archive import DatabaseAway
from wozline.client.journal import Journal
from wozline.client.media import Media
from wozline.client.services import Services, Tasks
from wozline.corpus.memory import with_memory
from wozline.dialog import events
from wozline.errors import WozlineError
from wozline.protocol import entries
from wozline.protocol.hub import Partial
from wozline.protocol.hypothesis import Hypothesis

_LEAST_CHUNK = RATE * 40 // 1000  # The server wakes for each, and has nothing to do with one packet.
_MEMORY_SECONDS = 1
_LAST_HYPOTHESES_SECONDS = 10

log = logging.getLogger(__name__)


class _Turn:
    def __init__(self, number: int) -> None:
        self.number = number
        self.audio: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.ended = asyncio.Event()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunk = b""
        while (ulaw := await self.audio.get()) is not None:
            if len(chunk := chunk + ulaw) >= _LEAST_CHUNK:
                yield chunk
                chunk = b""
        if chunk:
            yield chunk


class Hearing:
    def __init__(
        self, services: Services, media: Media, journal: Journal, tell: Callable[[events.Event], None]
    ) -> None:
        self._services = services
        self._media = media
        self._journal = journal
        self._tell = tell
        self._turn: _Turn | None = None
        self._tasks = Tasks()
        self._in_order = asyncio.Lock()

    def add(self, ulaw: bytes) -> None:
        if self._turn and ulaw:
            self._turn.audio.put_nowait(ulaw)

    def start_turn(self, onset: Onset, watched: bool) -> None:
        """Words appearing as they are spoken cost the server time, so only a `watched` turn gets them."""
        self._turn = _Turn(self._journal.new_turn())
        self.add(self._media.since(onset.start))
        self._journal.add(
            entries.TurnStarted(at=self._media.now, turn=self._turn.number, start=onset.start / RATE)
        )
        self._tasks.start(self._recognise(self._turn, watched))
        self._tell(events.SpeechStarted(at=self._media.now))

    def end_turn(self, span: Span, assisted: bool) -> None:
        turn, self._turn = self._turn, None
        if turn:
            turn.audio.put_nowait(None)
            turn.ended.set()
            at, start, end = self._media.now, span.start / RATE, span.end / RATE
            self._journal.add(
                entries.TurnEnded(
                    at=at, turn=turn.number, start=start, end=end, mode="assisted" if assisted else "auto"
                )
            )
            self._tell(events.SpeechEnded(turn.number, span.too_long, at=at))

    def hear(self, turn: int, hypothesis: Hypothesis) -> None:
        self._tell(events.Recognised.of(turn, hypothesis, at=self._media.now))
        self._tasks.start(self._log(turn, hypothesis))

    async def finish(self) -> None:
        """What is not back in time is left to the backlog."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._tasks.wait(), _LAST_HYPOTHESES_SECONDS)

    def cancel(self) -> None:
        self._tasks.cancel()

    async def _recognise(self, turn: _Turn, watched: bool) -> None:
        def show(text: str) -> None:
            self._services.hub.send(Partial(call=self._journal.call, turn=turn.number, text=text))

        study = self._services.study
        try:
            await self._services.server.recognise(
                turn,
                study.language,
                study.translate_to,
                on_partial=show if watched else None,
                on_hypothesis=lambda hypothesis: self.hear(turn.number, hypothesis),
            )
        except WozlineError as error:
            log.warning("a turn waits for the server: %s", error)
            await turn.ended.wait()
            self._journal.add(entries.Unheard(at=self._media.now, turn=turn.number))
            self._tell(events.NotRecognised(turn.number, at=self._media.now))

    async def _log(self, turn: int, heard: Hypothesis) -> None:
        study, archive = self._services.study, self._services.archive
        async with self._in_order:
            hypothesis = heard
            with contextlib.suppress(DatabaseAway, TimeoutError):
                async with asyncio.timeout(_MEMORY_SECONDS):
                    hypothesis = await archive.query(
                        lambda corpus: with_memory(corpus, heard, study.language, study.translate_to)
                    )
            self._journal.add(entries.Heard(at=self._media.now, turn=turn, hypothesis=hypothesis))
