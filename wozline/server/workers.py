"""Shares the cores between requests, the most urgent first."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Urgency(IntEnum):
    AWAITED = 0  # the turn has ended, and someone is waiting
    EARLY = 1  # the caller has paused, and the turn may end there
    OPTIONAL = 2  # partials, and n-best lists after the first result
    BACKLOG = 3


class Workers:
    def __init__(self, count: int):
        self._threads = ThreadPoolExecutor(count, "worker")
        self._free = count
        self._waiting: dict[asyncio.Event, Callable[[], Urgency]] = {}

    @property
    def have_room(self) -> bool:
        """Whether optional work may be asked for: only backlog, if anything, is waiting."""
        return all(urgency() is Urgency.BACKLOG for urgency in self._waiting.values())

    @asynccontextmanager
    async def claim(self, urgency: Callable[[], Urgency]) -> AsyncIterator[None]:
        """`urgency` is asked each time that a worker comes free, since a turn's rises when it ends."""
        granted = asyncio.Event()
        self._waiting[granted] = urgency
        self._grant()
        try:
            await granted.wait()
            yield
        finally:
            self._waiting.pop(granted, None)
            self._free += granted.is_set()
            # A turn that claims again at once must compete for this worker, not lose it to backlog.
            asyncio.get_running_loop().call_soon(self._grant)

    async def call(self, work: Callable[[], T]) -> T:
        """Runs `work` on a thread. Hold a claim meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _grant(self) -> None:
        while self._free and self._waiting:
            first = min(self._waiting, key=lambda granted: self._waiting[granted]())
            del self._waiting[first]
            self._free -= 1
            first.set()
