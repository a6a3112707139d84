"""The study that `wozline init` writes."""

import shutil
from pathlib import Path

from wozline.errors import WozlineError

STARTERS = Path(__file__).parent.parent


def write_starter(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WozlineError(f"{folder} exists and is not an empty folder, so nothing was written.")
    for part in (STARTERS / "config" / "hotel", STARTERS / "prompts" / "hotel"):
        shutil.copytree(part, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)
