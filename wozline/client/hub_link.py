"""The client's WebSocket to the console. Calls go on without it."""

import asyncio
import logging
from collections.abc import Callable

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from wozline.config.secrets import hub_token
from wozline.config.study import Study
from wozline.protocol import hub

_RETRY_SECONDS = 0.3
_BACKLOG = 20_000

log = logging.getLogger(__name__)


class HubLink:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._outbox: asyncio.Queue[hub.Event] | None = None

    @property
    def connected(self) -> bool:
        return self._outbox is not None

    def send(self, event: hub.Event) -> None:
        # A hub this far behind fails its ping too, and gets every journal again when it is back.
        if self._outbox is not None and self._outbox.qsize() < _BACKLOG:
            self._outbox.put_nowait(event)

    async def run(self, on_change: Callable[[], None], on_command: Callable[[hub.Command], None]) -> None:
        token = await asyncio.to_thread(hub_token, self._study.data)
        reported = ""
        while True:
            try:
                async with self._connect(token) as socket:
                    await self._exchange(socket, on_change, on_command)
            except (OSError, WebSocketException, ValidationError) as error:
                if not isinstance(error, ConnectionRefusedError) and str(error) != reported:
                    log.warning("no link to the console, so the automaton takes all calls: %s", error)
                reported = str(error)
            await asyncio.sleep(_RETRY_SECONDS)

    def _connect(self, token: str) -> connect:
        console = self._study.console
        return connect(
            console.direct_url.replace("http", "ws", 1) + hub.PATH,
            additional_headers={"Authorization": f"Bearer {token}"},
            ssl=console.pinned(self._study.folder),
            proxy=None,
            compression=None,
            max_size=hub.MAX_MESSAGE,
            ping_interval=1.5,
            ping_timeout=3,
            close_timeout=0.2,
        )

    async def _exchange(
        self,
        socket: ClientConnection,
        on_change: Callable[[], None],
        on_command: Callable[[hub.Command], None],
    ) -> None:
        self._outbox = asyncio.Queue()
        sending = asyncio.create_task(self._send_all(socket, self._outbox))
        try:
            on_change()
            async for message in socket:
                on_command(hub.COMMAND.validate_json(message))
        finally:
            self._outbox = None
            sending.cancel()
            on_change()
            await asyncio.gather(sending, return_exceptions=True)

    @staticmethod
    async def _send_all(socket: ClientConnection, outbox: asyncio.Queue[hub.Event]) -> None:
        while True:
            await socket.send((await outbox.get()).model_dump_json())
