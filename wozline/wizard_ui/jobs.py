"""Long work on the corpus. It runs as a command at low priority, so it never slows the console."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from wozline.corpus.tables.base import now
from wozline.errors import WozlineError

_LINES_KEPT = 12


class Job:
    """One at a time. It goes on when its page is closed, and the last one's outcome is kept."""

    def __init__(self, what: str) -> None:
        self._what, self._started_at = what, now()
        self._said = deque[str](maxlen=_LINES_KEPT)
        self._task: asyncio.Task[bool] | None = None

    def start(self, *arguments: str, on_line: Callable[[str], None] | None = None) -> None:
        """`on_line` takes the standard output, which is otherwise kept with what the command says."""
        if self._task and not self._task.done():
            raise WozlineError(f"{self._what} is under way. Wait until it is done.")
        self._said.clear()
        self._started_at = now()
        self._task = asyncio.create_task(self._run(arguments, on_line or self._said.append))

    def describe(self) -> dict[str, Any] | None:
        if self._task is None:
            return None
        state = "running" if not self._task.done() else "done" if self._task.result() else "failed"
        return {"state": state, "started_at": self._started_at, "said": list(self._said)}

    async def _run(self, arguments: tuple[str, ...], on_line: Callable[[str], None]) -> bool:
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-m", "wozline", *arguments)
        try:
            process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe, limit=2**20)
        except OSError as error:
            self._said.append(f"It could not be started: {error}")
            return False
        try:
            await asyncio.gather(_read(process.stdout, on_line), _read(process.stderr, self._said.append))
            return await process.wait() == 0
        except asyncio.CancelledError:
            process.terminate()
            raise


async def _read(stream: asyncio.StreamReader | None, on_line: Callable[[str], None]) -> None:
    while stream and (line := await stream.readline()):
        on_line(line.decode(errors="replace").rstrip())
