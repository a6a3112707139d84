"""Where one call's tracks and journal lie, and reading them."""

import logging
import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from wozline.audio.files import HEADER_SIZE
from wozline.audio.g711 import RATE
from wozline.protocol.entries import ENTRY, Entry

TRACKS = ("caller", "station")

log = logging.getLogger(__name__)


def new_call_id(started_at: datetime) -> str:
    return f"{started_at:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def leases_folder(data: Path) -> Path:
    return data / "live"


def postgresql_mark(data: Path) -> Path:
    """Names the PostgreSQL database that belongs to this folder."""
    return data / "postgresql"


@dataclass(frozen=True)
class CallFiles:
    data: Path
    call: str

    @property
    def folder(self) -> Path:
        return self.data / "calls" / self.call

    @property
    def journal(self) -> Path:
        return self.folder / "journal.jsonl"

    @property
    def lease(self) -> Path:
        """Locked by the client that records the call, and removed once all of it is in the database."""
        return leases_folder(self.data) / self.call

    def track(self, name: str) -> Path:
        return self.folder / f"{name}.wav"

    def span(self, track: str, start: float, end: float) -> bytes:
        """µ-law, as far as it has been written."""
        with self.track(track).open("rb") as file:
            file.seek(HEADER_SIZE + round(start * RATE))
            return file.read(max(0, round(end * RATE) - round(start * RATE)))

    def entries(self, first: int = 0) -> list[Entry]:
        """The journal from entry `first` on. A last line that is still being written is left out."""
        entries = []
        for line in self.journal.read_bytes().split(b"\n")[first:-1]:
            try:
                entries.append(ENTRY.validate_json(line))
            except ValidationError:
                log.warning("%s is damaged from line %d on", self.journal, first + len(entries) + 1)
                break
        return entries
