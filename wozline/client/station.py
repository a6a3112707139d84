"""The client role: it opens the lines, and gives each caller a call."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from datetime import UTC, datetime

from wozline.client.archive import Archive, DatabaseAway
from wozline.client.call import Call
from wozline.client.catching_up import CatchingUp
from wozline.client.detecting import Detecting
from wozline.client.hub_link import HubLink
from wozline.client.lines.choice import chosen_lines
from wozline.client.lines.line import Connection
from wozline.client.pace import Pace
from wozline.client.roster import Roster
from wozline.client.services import Services, Tasks
from wozline.client.vitals import Vitals
from wozline.config.study import Study
from wozline.corpus.backlog import WaitingTurn
from wozline.corpus.files import new_call_id
from wozline.corpus.recording import Recording
from wozline.dialog.repertoire import Repertoire, load_repertoire
from wozline.errors import WozlineError
from wozline.protocol import hub
from wozline.protocol.hypothesis import Hypothesis
from wozline.study.retention import purge

_LAST_WRITES_SECONDS = 5
_FIRST_ROSTER_SECONDS = 20
_ROSTER_SECONDS = 1
_PURGE_SECONDS = 3600
_STATUS_SECONDS = 1

log = logging.getLogger(__name__)


class Station:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._calls: dict[str, Call] = {}
        self._connections: set[Connection] = set()
        archive, pace = Archive(study), Pace(self._connections)
        self._services = Services(
            study, study.server_stub(), HubLink(study), archive, Roster(archive), Detecting(), pace
        )
        self._repertoire = load_repertoire(study.folder)
        self._tasks = Tasks()
        self._vitals = Vitals(study)
        self._closing = False

    async def run(self, ready: Callable[[], None], stop: asyncio.Event) -> None:
        """Once `stop` is set, calls under way finish and no more are taken. Cancelling cuts them off."""
        await self._services.roster.refresh(_FIRST_ROSTER_SECONDS)
        async with contextlib.AsyncExitStack() as lines:
            for line in chosen_lines(self._study):
                await lines.enter_async_context(line.open(self))
            chores = [
                asyncio.create_task(self._services.archive.run()),
                asyncio.create_task(self._services.hub.run(self._on_hub_change, self._on_command)),
                asyncio.create_task(self._report_status()),
                asyncio.create_task(self._purge_now_and_then()),
                asyncio.create_task(CatchingUp(self._services, self._on_heard_late).run()),
            ]
            serving = asyncio.create_task(self._serve_until(stop))
            try:
                ready()
                done, _ = await asyncio.wait([serving, *chores], return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                self._tasks.cancel()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_LAST_WRITES_SECONDS):
                        await self._tasks.wait()
                        await self._services.archive.catch_up()
                for task in (serving, *chores):
                    task.cancel()

    def ring(self, connection: Connection) -> None:
        if self._room <= 0:
            self._vitals.refuse("stopping" if self._closing else "busy")
            self._tasks.start(connection.refuse())
        else:
            self._connections.add(connection)
            self._tasks.start(self._take(connection))

    def registration(self, up: bool) -> None:
        self._vitals.registered = up

    @property
    def _room(self) -> int:
        return 0 if self._closing else self._study.calls.max_calls - len(self._connections)

    async def _report_status(self) -> None:
        while True:
            self._services.hub.send(self._vitals.status(self._room))
            await asyncio.sleep(_STATUS_SECONDS)

    async def _serve_until(self, stop: asyncio.Event) -> None:
        await stop.wait()
        self._closing = True
        if self._connections:
            log.info("waiting for %d calls to end; stop again to cut them off", len(self._connections))
        await self._tasks.wait()

    async def _purge_now_and_then(self) -> None:
        while True:
            try:
                for erased in await self._services.archive.query(purge):
                    log.info("erased %d speakers and %d calls", len(erased.speakers), len(erased.calls))
                    for release in erased.releases:
                        log.warning("%s holds calls that have been erased", release)
            except DatabaseAway as error:
                log.error("what is due to be erased has to wait: %s", error)
            await asyncio.sleep(_PURGE_SECONDS)

    async def _take(self, connection: Connection) -> None:
        try:
            repertoire = await self._fresh_repertoire()
            await self._services.roster.refresh(_ROSTER_SECONDS)
            call_id = new_call_id(datetime.now(UTC))
            recording = await self._services.archive.start_recording(call_id, len(self._connections))
        except OSError as error:
            log.error("a call could not be recorded: %s", error)
            self._vitals.refuse("disk")
            self._connections.discard(connection)
            await connection.refuse()
            return
        try:
            await connection.answer()
            if not connection.closed:
                await self._carry(
                    Call(call_id, connection, recording, repertoire, self._services), connection, recording
                )
        finally:
            self._connections.discard(connection)
            recording.close()
            await connection.hang_up()

    async def _carry(self, call: Call, connection: Connection, recording: Recording) -> None:
        self._calls[call.id] = call
        self._vitals.answered += 1
        log.info("call answered", extra={"facts": {"call": call.id, "line": connection.line}})
        keeping = asyncio.create_task(self._services.archive.keep(call.journal, recording))
        try:
            await call.run()
            log.info("call ended", extra={"facts": {"call": call.id}})
            self._connections.discard(connection)
            await connection.hang_up()
            await call.hearing.finish()
        finally:
            call.hearing.cancel()
            call.journal.finish()
            del self._calls[call.id]
            await keeping
            self._services.hub.send(hub.Gone(call=call.id))

    async def _fresh_repertoire(self) -> Repertoire:
        try:
            self._repertoire = await asyncio.to_thread(load_repertoire, self._study.folder)
        except (WozlineError, OSError) as error:
            log.error("calls go on with the last sound prompts and dialog: %s", error)
        return self._repertoire

    def _on_hub_change(self) -> None:
        for call in self._calls.values():
            if self._services.hub.connected:
                call.journal.resend()
            else:
                call.lose_console()

    def _on_command(self, command: hub.Command) -> None:
        if call := self._calls.get(command.call):
            if isinstance(command, hub.PlayPrompt) and command.prompt not in call.catalogue.audio:
                self._tasks.start(self._play_new_prompt(call, command))
            else:
                call.obey(command)

    async def _play_new_prompt(self, call: Call, command: hub.PlayPrompt) -> None:
        catalogue = (await self._fresh_repertoire()).catalogue
        if ulaw := catalogue.audio.get(command.prompt):
            text = catalogue.prompts[command.prompt].text
            call.obey(
                hub.Speak(call=call.id, wizard=command.wizard, prompt=command.prompt, text=text, ulaw=ulaw)
            )

    def _on_heard_late(self, turn: WaitingTurn, hypothesis: Hypothesis) -> None:
        if call := self._calls.get(turn.call):
            call.hearing.hear(turn.number, hypothesis)
