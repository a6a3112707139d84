"""Running one role as a process of its own."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import Literal

from wozline.config.study import Study

Role = Literal["client", "server", "console"]

# Calls come first. The console carries live audio too, while recognition can wait.
_NICENESS = {"client": 0, "console": 2, "server": 10}


def run_role(role: Role, study: Study, ready: Callable[[], None], supervised: bool) -> None:
    def loaded() -> None:
        # Calls cannot wait for a long collection, so what is loaded is left out, and the rest is done often.
        gc.freeze()
        gc.set_threshold(700, 10, 10)
        ready()

    os.nice(_NICENESS[role])
    with contextlib.suppress(asyncio.CancelledError):
        asyncio.run(_run(role, study, loaded, supervised))


async def _run(role: Role, study: Study, ready: Callable[[], None], supervised: bool) -> None:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    work = asyncio.create_task(_work(role, study, ready, stop))

    def on_signal() -> None:
        # The client lets its calls finish, unless it is told twice.
        if role != "client" or stop.is_set():
            work.cancel()
        stop.set()

    def on_orphaned() -> None:
        loop.remove_reader(sys.stdin)
        if not stop.is_set():
            on_signal()

    loop.add_signal_handler(signal.SIGTERM, on_signal)
    if supervised:
        # Ctrl-C reaches the whole process group, and the supervisor stops the roles in order.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        loop.add_reader(sys.stdin, on_orphaned)
    else:
        loop.add_signal_handler(signal.SIGINT, on_signal)
    await work


async def _work(role: Role, study: Study, ready: Callable[[], None], stop: asyncio.Event) -> None:
    # Each process imports its own role only.
    if role == "client":
        from wozline.client.station import Station

        # The media loop lets go of the interpreter lock often, and waits this long to get it back.
        sys.setswitchinterval(0.0003)
        await Station(study).run(ready, stop)
    elif role == "server":
        from wozline.server import service

        await service.run(study, ready)
    else:
        from wozline.wizard_ui import app

        await app.run(study, ready)
