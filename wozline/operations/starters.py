"""The studies that `wozline init` writes."""

import shutil
from pathlib import Path

from wozline.errors import WozlineError, did_you_mean

STARTERS = Path(__file__).parent.parent


def write_starter(folder: Path, template: str = "hotel") -> None:
    known = sorted(path.parent.name for path in STARTERS.glob("config/*/study.toml"))
    if template not in known:
        hint = did_you_mean(template, known) or f" There are: {', '.join(known)}."
        raise WozlineError(f'There is no template "{template}".{hint}')
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WozlineError(f"{folder} exists and is not an empty folder, so nothing was written.")
    for part in (STARTERS / "config" / template, STARTERS / "prompts" / template):
        shutil.copytree(part, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)
