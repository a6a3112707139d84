"""Running the three roles side by side, and restarting one that dies."""

import asyncio
import contextlib
import logging
import signal
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Sequence

_ROLES = ("client", "console", "server")
_LONGEST_PAUSE_SECONDS = 10
_STOP_SECONDS = 10

log = logging.getLogger(__name__)


class _Role:
    def __init__(self, name: str, arguments: Sequence[str]) -> None:
        self.name = name
        self.ready = asyncio.Event()
        self.news = ""  # what it said behind "ready"
        self.stopping = False
        self._command = [sys.executable, "-m", "wozline", name, *arguments, "--supervised"]
        self._process: Process | None = None

    async def keep_running(self) -> None:
        """Returns when the role was stopped, or if it never came up: it has then said why."""
        pause = 0.0
        while not self.stopping:
            started = time.monotonic()
            # The role watches its standard input, and stops when this process is gone.
            self._process = process = await asyncio.create_subprocess_exec(
                *self._command, *([] if self.ready.is_set() else ["--first"]), stdin=PIPE, stdout=PIPE
            )
            if self.stopping:
                self.stop()
            while process.stdout and (line := await process.stdout.readline()):
                if line.startswith(b"ready"):
                    self.news = line.decode().removeprefix("ready").strip()
                    self.ready.set()
            status = await process.wait()
            if self.stopping or not self.ready.is_set():
                return
            log.error("the %s died with status %d, and is started again", self.name, status)
            pause = 0 if time.monotonic() - started > 30 else pause
            await asyncio.sleep(pause)
            pause = min(_LONGEST_PAUSE_SECONDS, 2 * pause + 0.25)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.stopping = True
        if self._process:
            with contextlib.suppress(ProcessLookupError):
                self._process.send_signal(how)


async def supervise(arguments: Sequence[str], on_ready: Callable[[dict[str, str]], Awaitable[None]]) -> bool:
    """Run until a signal comes. False if a role could not start."""
    client, *others = roles = [_Role(name, arguments) for name in _ROLES]
    running = [asyncio.create_task(role.keep_running()) for role in roles]

    async def announce() -> None:
        for role in roles:
            await role.ready.wait()
        await on_ready({role.name: role.news for role in roles})

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, client.stop)
    announcing = asyncio.create_task(announce())
    await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
    was_told = client.stopping
    announcing.cancel()
    # The client goes first, because its last calls still need the others.
    client.stop()
    await running[0]
    for how in (signal.SIGTERM, signal.SIGKILL):
        for role in others:
            role.stop(how)
        await asyncio.wait(running, timeout=_STOP_SECONDS)
    return was_told
