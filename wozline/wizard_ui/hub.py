"""The hub: clients tell it about their calls, and it passes that on to the wizards' desks."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import WSCloseCode
from pydantic import ValidationError
from pydantic_core import to_json

from wozline.errors import WozlineError
from wozline.protocol import entries
from wozline.protocol import hub as messages
from wozline.web.sockets import Socket

BEAT_SECONDS = 0.5
# Long enough for a reload, and short enough that the automaton has the call within five seconds.
ABSENCE_SECONDS = 3.5
_MAX_UNHEARD = 25  # messages; a desk further behind skips audio rather than hear it late

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Desk:
    """One tab of a wizard's browser."""

    wizard: str
    socket: Socket
    watching: str | None = None
    answered_at: float = field(default_factory=time.monotonic)

    def tell(self, kind: str, **fields: object) -> None:
        self.socket.send(to_json({"kind": kind, **fields}).decode())


@dataclass
class LiveCall:
    id: str
    client: Socket
    journal: list[entries.Entry] = field(default_factory=list)
    owner: str | None = None
    closed: bool = False
    attended_at: float = 0  # when its owner's tab last showed a sign of life

    def add(self, entry: entries.Entry) -> None:
        self.journal.append(entry)
        if isinstance(entry, entries.Handled):
            self.owner, self.attended_at = entry.wizard, time.monotonic()
        elif isinstance(entry, entries.Closed):
            self.owner, self.closed = None, True


class Hub:
    """Used on the event loop only."""

    def __init__(self) -> None:
        self.calls: dict[str, LiveCall] = {}
        self.desks: set[Desk] = set()
        self.statuses: dict[Socket, messages.Status] = {}
        self.on_entry: Callable[[LiveCall], None] = lambda _: None
        self._clients: set[Socket] = set()
        self._presence: dict[str, object] = {}

    async def serve_client(self, client: Socket) -> None:
        self._clients.add(client)
        try:
            async for message in client:
                self._receive(client, messages.EVENT.validate_json(message))
        except ValidationError:
            log.warning("a client sent a message that the hub does not know. Do their versions match?")
            client.close(WSCloseCode.POLICY_VIOLATION, "unknown message")
        finally:
            self._clients.remove(client)
            self.statuses.pop(client, None)
            for call in [call for call in self.calls.values() if call.client is client]:
                self._receive(client, messages.Gone(call=call.id))

    def join(self, desk: Desk) -> None:
        self.desks.add(desk)
        desk.tell("hello", calls={call.id: call.journal for call in self.calls.values()})
        desk.tell("presence", **self._who_is_here())

    def leave(self, desk: Desk) -> None:
        self.watch(desk, None)
        self.desks.remove(desk)

    def watch(self, desk: Desk, call: str | None) -> None:
        """The desk hears this call from now on."""
        before, desk.watching = desk.watching, call
        for changed in self.calls.keys() & filter(None, (before, call)):
            self._ask_for_audio(self.calls[changed])

    def attend(self, desk: Desk, holding: list[str]) -> None:
        desk.answered_at = time.monotonic()
        for call in filter(None, map(self.calls.get, holding)):
            if call.owner == desk.wizard:
                call.attended_at = desk.answered_at

    def command(self, command: messages.Command) -> None:
        """Nothing happens when the call is gone."""
        if call := self.calls.get(command.call):
            call.client.send(command.model_dump_json())

    def require_owner(self, call: str, wizard: str) -> None:
        if call not in self.calls or self.calls[call].closed:
            raise WozlineError("This call is over.")
        if self.calls[call].owner != wizard:
            raise WozlineError("Take the call first.")

    def announce(self, kind: str, **fields: object) -> None:
        """Tell every desk."""
        self._broadcast(to_json({"kind": kind, **fields}).decode())

    def wizards(self) -> list[str]:
        recent = time.monotonic() - ABSENCE_SECONDS
        return sorted({desk.wizard for desk in self.desks if desk.answered_at > recent})

    async def keep_watch(self) -> None:
        """A page's own code must answer each beat: a frozen tab still answers the WebSocket's pings."""
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self.announce("beat")
            for call in self.calls.values():
                if call.owner and time.monotonic() - call.attended_at > ABSENCE_SECONDS:
                    self.command(messages.Release(call=call.id, wizard=call.owner, reason="disconnected"))
            if (presence := self._who_is_here()) != self._presence:
                self._presence = presence
                self.announce("presence", **presence)

    def close(self) -> None:
        for socket in (*self._clients, *(desk.socket for desk in self.desks)):
            socket.close(WSCloseCode.GOING_AWAY)

    def _who_is_here(self) -> dict[str, object]:
        listeners = {call: sorted({desk.wizard for desk in self._watchers(call)}) for call in self.calls}
        return {"wizards": self.wizards(), "clients": len(self._clients), "listeners": listeners}

    def _receive(self, client: Socket, event: messages.Event) -> None:
        if isinstance(event, messages.Status):
            self.statuses[client] = event
            return
        if isinstance(event, messages.Logged) and event.number == 0:
            self.calls[event.call] = LiveCall(event.call, client)
            self._ask_for_audio(self.calls[event.call])
        call = self.calls.get(event.call)
        if call is None or call.client is not client:
            return
        match event:
            case messages.Audio():
                for desk in self._watchers(call.id):
                    if desk.socket.unsent < _MAX_UNHEARD:
                        desk.socket.send(event.ulaw)
                return
            case messages.Logged():
                if event.number != len(call.journal):
                    return
                call.add(event.entry)
                self.on_entry(call)
            case messages.Gone():
                del self.calls[call.id]
        self._broadcast(event.model_dump_json())

    def _broadcast(self, message: str) -> None:
        for desk in self.desks:
            desk.socket.send(message)

    def _watchers(self, call: str) -> list[Desk]:
        return [desk for desk in self.desks if desk.watching == call]

    def _ask_for_audio(self, call: LiveCall) -> None:
        self.command(messages.Listen(call=call.id, on=bool(self._watchers(call.id))))
