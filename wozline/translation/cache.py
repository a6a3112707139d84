"""The user's cache of models that are built from a study's files. Studies with the same files share them."""

import functools
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

ALWAYS_KEPT = 3  # the most recently used models of each task
KEPT_SECONDS = 3600  # and any that was used within this time


@functools.cache
def _version() -> str:
    """The server looks for its models again and again."""
    return version("wozline")


class CachedModel:
    """`origin` stands for all that the model depends on, besides the version of wozline."""

    def __init__(self, kind: str, task: str, origin: str) -> None:
        key = hashlib.sha256(f"{origin} {_version()}".encode()).hexdigest()[:16]
        self.folder = user_cache_path("wozline") / kind / f"{task}-{key}"
        self._task, self._unfinished = task, self.folder.with_name(f".{task}")

    def existing(self) -> Path | None:
        """Marks it as used."""
        with suppress(OSError):
            os.utime(self.folder)
        return self.folder if self.folder.is_dir() else None

    def build(self, write: Callable[[Path], None]) -> Path:
        """Has `write` make the folder that it is given, unless another process was quicker."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder.with_name(f".{self._task}.lock")):
            if not self.folder.is_dir():
                shutil.rmtree(self._unfinished, ignore_errors=True)
                write(self._unfinished / "model")
                (self._unfinished / "model").rename(self.folder)
                self._unfinished.rmdir()
                self._prune()
        return self.folder

    def _prune(self) -> None:
        used = sorted((path.stat().st_mtime, path) for path in self.folder.parent.glob(f"{self._task}-*"))
        for when, folder in used[:-ALWAYS_KEPT]:
            if when < time.time() - KEPT_SECONDS:
                # It loses its name first, so that an interruption leaves no half model under it.
                shutil.rmtree(folder.rename(self._unfinished))
