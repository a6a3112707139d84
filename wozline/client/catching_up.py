"""Recognising and translating what the server could not take during the call."""

import asyncio
import logging
from collections.abc import Callable

from wozline.client.archive import DatabaseAway
from wozline.client.services import Services
from wozline.corpus import backlog
from wozline.corpus.memory import with_memory
from wozline.corpus.untranslated import Untranslated
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Hypothesis, Translation
from wozline.protocol.stub import ServerUnavailable

_IDLE_SECONDS = 1
_AT_ONCE = 4  # The server interrupts them for live turns, so they may keep its threads busy.

log = logging.getLogger(__name__)


class CatchingUp:
    def __init__(
        self, services: Services, on_heard: Callable[[backlog.WaitingTurn, Hypothesis], None]
    ) -> None:
        self._study, self._server, self._archive = services.study, services.server, services.archive
        self._on_heard = on_heard
        self._untranslated: Untranslated | None = None

    async def run(self) -> None:
        while True:
            try:
                busy = await self._recognise_some() or await self._translate_one()
            except (ServerUnavailable, DatabaseAway):
                busy = False
            if not busy:
                await asyncio.sleep(_IDLE_SECONDS)

    async def _recognise_some(self) -> bool:
        turns: list[backlog.WaitingTurn] = []
        while len(turns) < _AT_ONCE and (turn := await self._archive.query(backlog.claim)):
            turns.append(turn)
        for error in await asyncio.gather(*map(self._recognise, turns), return_exceptions=True):
            if error:
                raise error
        return bool(turns)

    async def _recognise(self, turn: backlog.WaitingTurn) -> None:
        targets = self._study.translate_to
        try:
            heard = await self._server.recognise(
                turn.ulaw, turn.language, targets, "backlog", word_times=True
            )
        except ServerUnavailable:
            await self._archive.query(lambda corpus: backlog.postpone(corpus, turn, 0))
            raise
        except WozlineError as error:
            log.error("the server refuses turn %d of call %s: %s", turn.number, turn.call, error)
            return
        await self._archive.query(
            lambda corpus: backlog.complete(corpus, turn, with_memory(corpus, heard, turn.language, targets))
        )
        self._on_heard(turn, heard)

    async def _translate_one(self) -> bool:
        untranslated = self._untranslated = self._untranslated or await self._archive.query(Untranslated)
        if (wanted := await self._archive.query(lambda _: untranslated.next())) is None:
            return False
        translations: tuple[Translation, ...] = ()
        try:
            translations = await self._server.translate(wanted.text, wanted.source, wanted.target)
        except ServerUnavailable:
            raise
        except WozlineError as error:
            log.error("the server refuses to translate a turn: %s", error)
        await self._archive.query(lambda _: untranslated.store(wanted, translations))
        return True
