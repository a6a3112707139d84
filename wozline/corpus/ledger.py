"""The ledger of erasures. It lies outside the data folder, so that restoring the data leaves it whole."""

import os
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from wozline.config.study import Study
from wozline.errors import WozlineError


class Erasure(BaseModel, frozen=True):
    """Pseudonymous ids only."""

    at: datetime
    speakers: tuple[str, ...]
    calls: tuple[str, ...]


def ledger_path(study: Study) -> Path:
    return study.folder / "erasures.jsonl"


def enter(study: Study, erasure: Erasure) -> None:
    descriptor = os.open(ledger_path(study), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with open(descriptor, "wb") as ledger:
        ledger.write(erasure.model_dump_json().encode() + b"\n")
        ledger.flush()
        os.fsync(descriptor)


def erased_ids(study: Study) -> tuple[set[str], set[str]]:
    """Of speakers, and of calls."""
    path = ledger_path(study)
    speakers: set[str] = set()
    calls: set[str] = set()
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
        try:
            erasure = Erasure.model_validate_json(line)
        except ValidationError:
            raise WozlineError(f"{path}, line {number}, is damaged. Mend it from a copy.") from None
        speakers.update(erasure.speakers)
        calls.update(erasure.calls)
    return speakers, calls
