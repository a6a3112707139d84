"""A study's trained models: folders that never change, and for each task a pointer to the one in use."""

import secrets
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from wozline.errors import WozlineError

POINTER = "current"
PROVENANCE = "provenance.json"


class Provenance(BaseModel, frozen=True):
    """What a model learned from."""

    digest: str = ""  # of all its material, which tells whether training again would change it
    calls: tuple[str, ...] = ()
    bitext: tuple[str, ...] = ()
    revoked: tuple[str, ...] = ()  # the call of each revoked pair that was left out

    def is_withdrawn_from(self, present: "Provenance") -> bool:
        """Whether this model may have learned from something that is no longer to be learned from."""
        newly_revoked = Counter(present.revoked) - Counter(self.revoked)
        kept = set(self.calls) <= set(present.calls) and set(self.bitext) <= set(present.bitext)
        return not kept or not newly_revoked.keys().isdisjoint(self.calls)


class ModelStore:
    """A task, such as `it-en`, has its model in TASK/VERSION/model, and its version in TASK/current."""

    def __init__(self, data: Path) -> None:
        self.root = data / "models"
        self._drafts = self.root / ".drafts"
        self._valid = self._drafts / "valid"

    def current(self, task: str) -> Path | None:
        try:
            return self.root / task / (self.root / task / POINTER).read_text() / "model"
        except FileNotFoundError:
            return None

    def provenance(self, task: str) -> Provenance | None:
        """None where no model is published, or what it learned from cannot be told."""
        if (model := self.current(task)) is None:
            return None
        try:
            return Provenance.model_validate_json(model.with_name(PROVENANCE).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """A folder to train in, for one process at a time. Enter it before reading the corpus."""
        with self._lock("training"):
            shutil.rmtree(self._drafts, ignore_errors=True)
            self._drafts.mkdir()
            self._valid.touch()
            try:
                yield self._drafts
            except OSError:
                self._refuse_withdrawn()
                raise
            finally:
                shutil.rmtree(self._drafts, ignore_errors=True)

    def publish(self, task: str, draft: Path, provenance: Provenance) -> Path:
        """Put a drafted model to use, and delete the one before it."""
        version = self.root / task / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        with self._lock("publishing"):
            self._refuse_withdrawn()
            version.mkdir(parents=True)
            (version / PROVENANCE).write_text(provenance.model_dump_json())
            draft.rename(version / "model")
            (self._drafts / POINTER).write_text(version.name)
            (self._drafts / POINTER).replace(version.with_name(POINTER))
            for older in set(version.parent.glob("*/")) - {version}:
                shutil.rmtree(older)
        return version / "model"

    def withdraw(self, task: str) -> None:
        with self._lock("publishing"):
            self._delete(task)

    def retire(self, calls: Iterable[str]) -> list[str]:
        """Delete the models that learned from any of these calls, and name their tasks.

        Call it once the calls' texts are gone from the database. Training that is under way is void too.
        """
        withdrawn, retired = set(calls), []
        with self._lock("publishing"):
            shutil.rmtree(self._drafts, ignore_errors=True)
            for task in sorted(self.root.glob("[!.]*/")):
                provenance = self.provenance(task.name)
                if provenance is None or not withdrawn.isdisjoint(provenance.calls):
                    self._delete(task.name)
                    retired.append(task.name)
                elif model := self.current(task.name):
                    for interrupted in set(task.glob("*/")) - {model.parent}:
                        shutil.rmtree(interrupted)
        return retired

    def _delete(self, task: str) -> None:
        (self.root / task / POINTER).unlink(missing_ok=True)
        if (self.root / task).exists():
            shutil.rmtree(self.root / task)

    def _refuse_withdrawn(self) -> None:
        if not self._valid.exists():
            raise WozlineError(
                "Calls were withdrawn during training, so its models were dropped. Train again."
            )

    def _lock(self, name: str) -> FileLock:
        for folder in (self.root.parent, self.root):
            folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(self.root / f".{name}.lock", mode=0o600)
