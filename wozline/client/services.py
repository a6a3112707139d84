"""What every call of a client shares."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass

from wozline.client.archive import Archive
from wozline.client.detecting import Detecting
from wozline.client.hub_link import HubLink
from wozline.client.pace import Pace
from wozline.client.roster import Roster
from wozline.config.study import Study
from wozline.protocol.stub import ServerStub

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    study: Study
    server: ServerStub
    hub: HubLink
    archive: Archive
    roster: Roster
    detecting: Detecting
    pace: Pace


class Tasks:
    """Like a task group, but one task's failure leaves the others alone."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._forget)

    async def wait(self) -> None:
        while self._running:
            await asyncio.wait(self._running)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("a task failed", exc_info=task.exception())
