"""Builds missing translation models in processes of their own, which give their memory back when done."""

import os
import subprocess
import sys
from pathlib import Path

from wozline.translation import first_use
from wozline.translation.material import Languages

AT_ONCE = min(2, os.cpu_count() or 1)


class Builders:
    def __init__(self, study_folder: Path) -> None:
        self._command = [sys.executable, "-P", "-m", first_use.__name__, str(study_folder)]
        self._tried: set[Languages] = set()
        self._running: list[subprocess.Popen[bytes]] = []

    def advance(self, missing: list[Languages]) -> None:
        """Start what there is room for. A failed build is not repeated while its model stays missing."""
        for process in [process for process in self._running if process.poll() is not None]:
            self._end(process)
        self._tried &= set(missing)
        for languages in missing:
            if languages not in self._tried and len(self._running) < AT_ONCE:
                self._tried.add(languages)
                self._running.append(
                    subprocess.Popen(
                        [*self._command, *languages],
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
