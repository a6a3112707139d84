"""A folder that appears whole, or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wozline.errors import WozlineError


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A hidden folder beside `out`, to fill and rename. If it is still there afterwards, it is removed."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise WozlineError(f"{out} exists already, and nothing is overwritten. Choose a new or empty folder.")
    workplace = out.with_name(f".{out.name}.partial")
    workplace.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(workplace / "lock", blocking=False).acquire()
    except Timeout:
        raise WozlineError(f"Another export is writing {out}.") from None
    with lock:
        try:
            draft = workplace / "draft"
            shutil.rmtree(draft, ignore_errors=True)  # what a killed export left
            draft.mkdir()
            yield draft
        finally:
            shutil.rmtree(workplace, ignore_errors=True)
