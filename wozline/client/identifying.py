"""Who is on the line. Their code goes to the roster, and nowhere else."""

from collections.abc import Callable

from wozline.client.journal import Journal
from wozline.client.lines.line import Connection
from wozline.client.media import Media
from wozline.client.roster import Roster
from wozline.client.services import Tasks
from wozline.dialog import events
from wozline.dialog.course import Guest, Listed
from wozline.dialog.script import Script
from wozline.protocol import entries
from wozline.study.codes import new_code


class Identifying:
    def __init__(
        self,
        roster: Roster,
        connection: Connection,
        script: Script,
        media: Media,
        journal: Journal,
        tell: Callable[[events.Event], None],
    ) -> None:
        self._roster = roster
        self._media = media
        self._journal = journal
        self._tell = tell
        self._tasks = Tasks()
        self._linked = roster.holder_of_link(connection.token)
        needs_code = script.code and not roster.empty and not connection.synthetic
        self.caller = Listed(known=bool(self._linked)) if self._linked or needs_code else Guest(new_code())

    def check(self, code: str | None) -> None:
        self._tasks.start(self._check(code))

    def admit(self) -> None:
        self._media.unmute()
        if isinstance(self.caller, Guest):
            self._journal.add(entries.Identified(at=self._media.now, reference=self.caller.reference))

    def cancel(self) -> None:
        self._tasks.cancel()

    async def _check(self, code: str | None) -> None:
        speaker = await self._roster.holder_of_code(code) if code else self._linked
        if speaker is None:
            self._tell(events.CodeRefused(at=self._media.now))
            return
        standing = await self._roster.standing(speaker)
        at = self._media.now
        self._journal.add(
            entries.Identified(at=at, speaker=speaker, scenario=standing.scenario, position=standing.position)
        )
        self._tell(events.Identified(standing.position, standing.all_done, standing.last_call, at=at))
