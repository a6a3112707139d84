"""The ledgers of erasures and redactions. They lie outside the data folder, and outlive a restore."""

import os
from datetime import datetime
from pathlib import Path
from typing import ClassVar, TypeVar

from pydantic import BaseModel, ValidationError

from wozline.config.study import Study
from wozline.errors import WozlineError


class Erasure(BaseModel, frozen=True):
    """Pseudonymous ids only."""

    FILE: ClassVar = "erasures.jsonl"

    at: datetime
    speakers: tuple[str, ...]
    calls: tuple[str, ...]


class Silencing(BaseModel, frozen=True):
    """Where a redaction struck, and never its words."""

    FILE: ClassVar = "redactions.jsonl"

    at: datetime
    call: str
    turns: tuple[int, ...]
    spans: tuple[tuple[str, float, float], ...]  # track, start and end


Deed = TypeVar("Deed", Erasure, Silencing)


def enter(study: Study, deed: Deed) -> None:
    path = study.folder / deed.FILE
    path.touch(0o600)
    with path.open("ab") as ledger:
        ledger.write(deed.model_dump_json().encode() + b"\n")
        ledger.flush()
        os.fsync(ledger.fileno())


def entered(folder: Path, kind: type[Deed]) -> list[Deed]:
    path, deeds = folder / kind.FILE, []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
        try:
            deeds.append(kind.model_validate_json(line))
        except ValidationError:
            raise WozlineError(f"{path}, line {number}, is damaged. Mend it from a copy.") from None
    return deeds


def erased_ids(study: Study) -> tuple[set[str], set[str]]:
    """Of speakers, and of calls."""
    erasures = entered(study.folder, Erasure)
    speakers = {speaker for erasure in erasures for speaker in erasure.speakers}
    return speakers, {call for erasure in erasures for call in erasure.calls}
