"""The speakers' codes and links, held in memory so that callers are known while the database is away."""

import asyncio
import contextlib
import logging
import time

from sqlalchemy import select

from wozline.client.archive import Archive, DatabaseAway
from wozline.corpus.store import Corpus
from wozline.corpus.tables.speakers import Identity
from wozline.study.codes import is_well_formed
from wozline.study.speakers import Standing, standing_of

_FREE_GUESSES = 10
_SECONDS_A_GUESS = 5
_STANDING_SECONDS = 3

log = logging.getLogger(__name__)


def _read(corpus: Corpus) -> tuple[dict[str, str], dict[str, str]]:
    with corpus.reading() as session:
        rows = session.execute(select(Identity.code, Identity.token, Identity.speaker_id)).all()
    return {code: speaker for code, _, speaker in rows}, {token: speaker for _, token, speaker in rows}


class Roster:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._by_code: dict[str, str] = {}
        self._by_token: dict[str, str] = {}
        self._one_at_a_time = asyncio.Lock()
        self._guesses_paid_at = 0.0

    @property
    def empty(self) -> bool:
        return not self._by_code

    async def refresh(self, seconds: float) -> None:
        with contextlib.suppress(DatabaseAway, TimeoutError):
            async with asyncio.timeout(seconds):
                self._by_code, self._by_token = await self._archive.query(_read)

    def holder_of_link(self, token: str | None) -> str | None:
        return self._by_token.get(token or "")

    async def holder_of_code(self, code: str) -> str | None:
        """Wrong guesses slow all checks down, and lock nobody out: each line ahead costs one wait at most."""
        if not is_well_formed(code):
            return None
        async with self._one_at_a_time:
            if (wait := self._guesses_paid_at - _FREE_GUESSES * _SECONDS_A_GUESS - time.monotonic()) > 0:
                log.warning("many unknown codes were keyed, so this one waits %.0f s", wait)
                await asyncio.sleep(wait)
            if (speaker := self._by_code.get(code)) is None:
                self._guesses_paid_at = max(self._guesses_paid_at, time.monotonic()) + _SECONDS_A_GUESS
            return speaker

    async def standing(self, speaker: str) -> Standing:
        try:
            async with asyncio.timeout(_STANDING_SECONDS):
                return await self._archive.query(lambda corpus: standing_of(corpus, speaker))
        except (DatabaseAway, TimeoutError) as error:
            log.warning("a speaker's call goes on without a scenario: %s", error or "the database is slow")
            return Standing()
