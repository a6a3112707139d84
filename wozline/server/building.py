"""Keeps the server's models those in use: takes up what is published, and has what is missing built."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from wozline.errors import WozlineError
from wozline.machine import CORES

AT_ONCE = min(2, CORES)
POLL_SECONDS, IDLE_POLL_SECONDS = 0.5, 2

log = logging.getLogger(__name__)

Model = TypeVar("Model")
Build = tuple[str, ...]  # a module to run, and its arguments


class Followed(Generic[Model]):
    """A loaded model that follows the folder in use."""

    def __init__(self, task: str, load: Callable[[Path], Model]) -> None:
        self._task, self._load = task, load
        self._folder: Path | None = None
        self.model: Model | None = None

    def follow(self, folder: Path | None) -> None:
        if folder == self._folder:
            return
        self._folder = folder
        try:
            self.model = self._load(folder) if folder else None
        except Exception as error:  # A damaged model must not stop the next one from being taken up.
            self.model = None  # The one before may have been retired.
            log.error("The %s model cannot be loaded: %s", self._task, error)
        else:
            log.info("The %s model is %s.", self._task, folder or "withdrawn")


class Watch:
    """Calls `take_up` again and again, and builds what it says is missing."""

    def __init__(self, take_up: Callable[[], list[Build]]) -> None:
        self._take_up, self._builders = take_up, _Builders()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="models", daemon=True)

    def start(self) -> None:
        self._builders.advance(self._take_up())
        self._thread.start()

    def stop(self) -> None:
        self._closing.set()
        self._thread.join()
        self._builders.stop()

    def _watch(self) -> None:
        while not self._closing.wait(POLL_SECONDS if self._builders.busy else IDLE_POLL_SECONDS):
            try:
                self._builders.advance(self._take_up())
            except (WozlineError, OSError) as error:
                log.error("The study's models cannot be read: %s", error)
                self._closing.wait(60 * POLL_SECONDS)


class _Builders:
    """Processes of their own, which give their memory back when done."""

    def __init__(self) -> None:
        self._tried: set[Build] = set()
        self._running: list[subprocess.Popen[bytes]] = []

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def advance(self, missing: list[Build]) -> None:
        """Start what there is room for. A failed build is not repeated while its model stays missing."""
        for process in [process for process in self._running if process.poll() is not None]:
            self._end(process)
        self._tried &= set(missing)
        for build in missing:
            if build not in self._tried and len(self._running) < AT_ONCE:
                self._tried.add(build)
                self._running.append(
                    subprocess.Popen(
                        [sys.executable, "-P", "-m", *build],
                        stdin=subprocess.PIPE,
                        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                        process_group=0,  # Ctrl-C is for the server, which then ends the build.
                    )
                )

    def stop(self) -> None:
        while self._running:
            self._end(self._running[0])

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        self._running.remove(process)
        process.kill()
        process.communicate()
