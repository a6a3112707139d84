"""All of the client's work on disk and database, kept off the media loop."""

import asyncio
import contextlib
import errno
import functools
import logging
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy.exc import SQLAlchemyError

from wozline.audio.g711 import RATE
from wozline.client.journal import Journal
from wozline.config.study import Study
from wozline.corpus.files import TRACKS, CallFiles
from wozline.corpus.recording import Recording
from wozline.corpus.replay import replay
from wozline.corpus.settling import settle
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError

_FLUSH_SECONDS = 0.25
_SYNC_SECONDS = 0.75
_SWEEP_SECONDS = 2
_REPLAY_SHARE = 0.04  # of a core
_DATABASE_BYTES = 20 << 20

T = TypeVar("T")
log = logging.getLogger(__name__)


class DatabaseAway(WozlineError):
    pass


class Archive:
    """A call needs only the disk. The database catches up from the journals whenever it is there."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._corpus: Corpus | None = None
        self._disk = ThreadPoolExecutor(8, "disk")
        self._database = ThreadPoolExecutor(2, "database")
        self._changed: set[str] = set()
        self._wake = asyncio.Event()
        self._sweep_at = 0.0

    async def query(self, work: Callable[[Corpus], T]) -> T:
        def run() -> T:
            try:
                self._corpus = self._corpus or Corpus(self._study)
                return work(self._corpus)
            except (SQLAlchemyError, WozlineError, OSError) as error:
                raise DatabaseAway(str(getattr(error, "orig", error))) from error

        return await asyncio.get_running_loop().run_in_executor(self._database, run)

    async def start_recording(self, call: str, calls: int) -> Recording:
        """Raises `OSError` unless that many calls, this one included, all fit on the disk to their end."""
        needed = _DATABASE_BYTES + calls * len(TRACKS) * RATE * self._study.calls.max_seconds

        def start() -> Recording:
            self._study.data.mkdir(mode=0o700, exist_ok=True)
            if (free := shutil.disk_usage(self._study.data).free) < needed:
                raise OSError(errno.ENOSPC, f"{free / 1e6:.0f} MB are free, and {needed / 1e6:.0f} needed")
            return Recording(CallFiles(self._study.data, call))

        return await self._on_disk(start)

    async def keep(self, journal: Journal, recording: Recording) -> None:
        """Write a recording out as it grows, and at once when its journal does, to the last byte."""
        folder = CallFiles(self._study.data, journal.call).folder

        def flush(sync: bool) -> bool:
            recording.flush(sync)
            return not sync or folder.exists()

        synced = time.monotonic()
        failing = last = False
        while (failing or not last) and not journal.erased:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(journal.grown.wait(), _FLUSH_SECONDS)
            news, last = failing or journal.grown.is_set(), journal.complete
            journal.grown.clear()
            if sync := last or time.monotonic() - synced >= _SYNC_SECONDS:
                synced = time.monotonic()
            try:
                journal.erased = not await self._on_disk(functools.partial(flush, sync))
            except OSError as error:
                if not failing:
                    log.error("call %s is held in memory until it can be written: %s", journal.call, error)
                failing = True
            else:
                failing = False
                if last:
                    self._sweep_at = 0
                if news:
                    self._changed.add(journal.call)
                    self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            # Replay competes with the calls for the interpreter, and is cheaper in larger batches.
            await asyncio.sleep(await self.catch_up() / _REPLAY_SHARE)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), _SWEEP_SECONDS)

    async def catch_up(self) -> float:
        """Returns the CPU seconds that went on live calls."""
        changed, self._changed = self._changed, set()
        # A sweep tries the lease of every client's every call, which is too much for each entry.
        if sweep := time.monotonic() >= self._sweep_at:
            self._sweep_at = time.monotonic() + _SWEEP_SECONDS

        def work(corpus: Corpus) -> float:
            started = time.thread_time()
            for call in changed:
                replay(corpus, call)
            spent = time.thread_time() - started
            if sweep:
                settle(corpus)
            return spent

        try:
            return await self.query(work)
        except DatabaseAway as error:
            log.warning("calls wait in their journals for the database: %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)
            return 0

    async def _on_disk(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._disk, work)
