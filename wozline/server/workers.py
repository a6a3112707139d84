"""Shares the cores between requests, the most urgent first."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Urgency(IntEnum):
    AWAITED = 0  # the turn has ended, and someone is waiting
    EARLY = 1  # the caller has paused, and the turn may end there
    OPTIONAL = 2  # partials, and n-best lists and word times after the first result
    BACKLOG = 3


@dataclass(eq=False)
class _Claim:
    urgency: Callable[[], Urgency]
    give_way: Callable[[], None]
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Workers:
    def __init__(self, count: int):
        self._threads = ThreadPoolExecutor(count, "worker")
        self._count = count
        self._waiting: list[_Claim] = []
        self._working: list[_Claim] = []

    @property
    def have_room(self) -> bool:
        """Whether optional work may be asked for: only backlog, if anything, is waiting."""
        return all(claim.urgency() is Urgency.BACKLOG for claim in self._waiting)

    @property
    def lone(self) -> bool:
        """Whether one job has the cores to itself."""
        return len(self._working) == 1

    @asynccontextmanager
    async def claim(
        self, urgency: Callable[[], Urgency], give_way: Callable[[], None] = lambda: None
    ) -> AsyncIterator[None]:
        """`urgency` may change. `give_way` asks the holder to stop, because more urgent work waits."""
        self._waiting.append(claim := _Claim(urgency, give_way))
        self.review()
        try:
            await claim.granted.wait()
            yield
        finally:
            (self._working if claim.granted.is_set() else self._waiting).remove(claim)
            # A turn that claims again at once must compete for this worker, not lose it to backlog.
            asyncio.get_running_loop().call_soon(self.review)

    def review(self) -> None:
        """Call it when a claim has become more urgent."""
        queue = sorted(self._waiting, key=lambda claim: claim.urgency())
        while queue and len(self._working) < self._count:
            self._waiting.remove(first := queue.pop(0))
            self._working.append(first)
            first.granted.set()
        least_urgent = sorted(self._working, key=lambda claim: -claim.urgency())
        for waiting, working in zip(queue, least_urgent, strict=False):
            if working.urgency() > max(waiting.urgency(), Urgency.EARLY):
                working.give_way()

    async def call(self, work: Callable[[], T]) -> T:
        """Runs `work` on a thread. Hold a claim meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
