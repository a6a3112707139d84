"""Takes readings, and passes alarms on."""

import asyncio
import logging
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Generic, TypeVar

from sqlalchemy.exc import SQLAlchemyError

from wozline.corpus.store import Corpus
from wozline.errors import WozlineError
from wozline.protocol import entries
from wozline.protocol.stub import ServerStub
from wozline.wizard_ui.hub import Hub, LiveCall
from wozline.wizard_ui.monitoring.alarms import Alarms
from wozline.wizard_ui.monitoring.metrics import Metrics
from wozline.wizard_ui.monitoring.readings import Reading, read_database
from wozline.wizard_ui.monitoring.webhook import Webhook

_EVERY_SECONDS = 2
_ANSWER_SECONDS = 5

T = TypeVar("T")
log = logging.getLogger(__name__)


class _Probe(Generic[T]):
    """A question to a disk or a database, either of which may hang. It never holds more than one thread."""

    def __init__(self, ask: Callable[[], T]) -> None:
        self._ask = ask
        self._asking: asyncio.Task[T] | None = None

    async def answer(self) -> T | None:
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(asyncio.to_thread(self._ask))
        try:
            return await asyncio.wait_for(asyncio.shield(self._asking), _ANSWER_SECONDS)
        except (OSError, SQLAlchemyError):
            return None


class Monitor:
    def __init__(self, corpus: Corpus, server: ServerStub, hub: Hub) -> None:
        study = corpus.study
        self.alarms = Alarms(study.alarms)
        self.metrics = Metrics(hub, self.alarms)
        self._server, self._hub = server, hub
        self._disk = _Probe(lambda: shutil.disk_usage(study.data).free)
        self._database = _Probe(lambda: read_database(corpus))
        self._webhook = Webhook(study.name)
        self._last_call_was_silent = False
        hub.on_entry = self._follow

    async def run(self) -> None:
        await asyncio.gather(self._webhook.run(), self._watch())

    async def _watch(self) -> None:
        while True:
            self.metrics.reading = reading = await self._read()
            for alarm in self.alarms.update(reading, datetime.now(UTC)):
                raised = alarm.name in self.alarms.raised
                facts = {"facts": {"alarm": alarm.name, "raised": raised}}
                log.warning(alarm.message if raised else "An alarm is over.", extra=facts)
                self._webhook.send(alarm, raised)
            await asyncio.sleep(_EVERY_SECONDS)

    async def _read(self) -> Reading:
        free, up, stored = await asyncio.gather(self._disk.answer(), self._ping(), self._database.answer())
        silent = self._last_call_was_silent or any(map(_is_silent, self._hub.calls.values()))
        return Reading(tuple(self._hub.statuses.values()), free, up, stored, silent)

    async def _ping(self) -> bool:
        try:
            await asyncio.wait_for(self._server.ping(), _ANSWER_SECONDS)
        except (WozlineError, TimeoutError):
            return False
        return True

    def _follow(self, call: LiveCall) -> None:
        self.metrics.count(call)
        # Callers give up on a deaf line long before anybody looks.
        if isinstance(call.journal[-1], entries.Closed | entries.TurnStarted):
            self._last_call_was_silent = _is_silent(call)


def _is_silent(call: LiveCall) -> bool:
    return next((entry.raised for entry in reversed(call.journal) if isinstance(entry, entries.Alarm)), False)
