"""A release's SHA256SUMS, which `sha256sum --check` reads too."""

import hashlib
import re
from pathlib import Path

from wozline.errors import WozlineError

CHECKSUMS = "SHA256SUMS"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(folder: Path) -> str:
    """List every file's checksum and make the files read-only. Gives the list's own checksum."""
    names = sorted(_names(folder))
    with (folder / CHECKSUMS).open("w", encoding="utf-8", newline="\n") as sums:
        sums.writelines(f"{digest(folder / name)}  {name}\n" for name in names)
    for path in (folder / name for name in (*names, CHECKSUMS)):
        path.chmod(path.stat().st_mode & ~0o222)
    return digest(folder / CHECKSUMS)


def verify(folder: Path, expected: str | None = None) -> list[str]:
    """What is no longer as it was frozen. `expected` is the checksum that `seal` gave."""
    if not (sums := folder / CHECKSUMS).is_file():
        raise WozlineError(f"{folder} is not a release: it has no {CHECKSUMS}.")
    faults = [f"{CHECKSUMS} is not the one that was frozen"] if expected and digest(sums) != expected else []
    present = _names(folder)
    for number, line in enumerate(sums.read_text("utf-8", errors="replace").splitlines(), 1):
        if not (listed := re.fullmatch(r"([0-9a-f]{64})  (.+)", line)):
            faults.append(f"{CHECKSUMS}, line {number} is damaged")
        elif (name := listed[2]) not in present:
            faults.append(f"{name} is missing")
        else:
            present.remove(name)
            if digest(folder / name) != listed[1]:
                faults.append(f"{name} has changed")
    return faults + [f"{name} was added" for name in sorted(present)]


def _names(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()} - {CHECKSUMS}
