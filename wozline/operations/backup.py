"""A copy of a whole study, made while calls go on."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from wozline.corpus import ledger
from wozline.corpus.audit import audit
from wozline.corpus.databases.copying import copy_rows
from wozline.corpus.databases.sqlite import FILE, Sqlite
from wozline.corpus.exports.staging import staged
from wozline.corpus.files import CallFiles, leases_folder, postgresql_mark
from wozline.corpus.releases.checksums import seal
from wozline.corpus.scrubbing import scrubbing_lock
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call
from wozline.errors import WozlineError
from wozline.translation.store import POINTER, ModelStore

MANIFEST = "backup.json"
LEDGERS = (ledger.Erasure.FILE, ledger.Silencing.FILE)

log = logging.getLogger(__name__)


class Manifest(BaseModel):
    made_at: datetime
    folder: Path  # the study's, where its ledgers go on growing
    calls: int
    redactions: int  # how many of its ledger's were done before it began


def back_up(corpus: Corpus, out: Path, actor: str, progress: Callable[[int, int], None]) -> Manifest:
    """The database goes first, and the ledgers last.

    Journals only grow, so they hold all that the snapshot does, and a restore replays the rest. An erasure
    or a redaction need not wait: the ledgers name it, and a restore does it again.
    """
    study, out = corpus.study, out.resolve()
    if out.is_relative_to(study.folder):
        raise WozlineError(f"{out} is inside the study. Keep a backup elsewhere, best on another disk.")
    with staged(out) as draft:
        draft.chmod(0o700)
        copy, started_at = draft / "study", now()
        data = copy / study.data.name
        leases_folder(data).mkdir(parents=True)
        with scrubbing_lock(corpus):
            redactions = len(ledger.entered(study.folder, ledger.Silencing))
        # A call has its lease before its folder, so they are listed in this order.
        settled = _names(study.data / "calls") - _names(leases_folder(study.data))
        stored = _copy_database(corpus, data)
        calls = sorted(_names(study.data / "calls"))
        for done, call in enumerate(calls, 1):
            files = corpus.files(call)
            if call in stored or files.journal.exists():
                _copy_call(files, CallFiles(data, call), settled=call in settled and call in stored)
            progress(done, len(calls))
        _copy_models(ModelStore(study.data), ModelStore(data))
        _copy_the_rest(corpus, copy)
        with scrubbing_lock(corpus):
            for name in LEDGERS:
                (study.folder / name).touch(0o600)  # An empty one tells a restore that nobody withdrew.
                copy_file(study.folder / name, copy / name)
        calls_kept = len(stored | _names(data / "calls"))
        manifest = Manifest(made_at=started_at, folder=study.folder, calls=calls_kept, redactions=redactions)
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2), "utf-8")
        seal(draft)
        sync_tree(draft)
        draft.rename(out)
    try:
        with corpus.writing() as session:
            audit(session, actor, "backed up", str(out))
    except OperationalError as error:
        log.warning("the backup is whole, but is not in the audit log: %s", error.orig)
    return manifest


def copy_file(source: Path, target: Path) -> None:
    """For its owner only."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(source.stat().st_mode & 0o100 | 0o600)


def sync_tree(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _copy_database(corpus: Corpus, data: Path) -> set[str]:
    """Into a SQLite file, whatever it is. Gives the calls in it."""
    copy = Sqlite(data)
    try:
        with copy.writer.begin() as connection:
            copy.migrate(connection)
            copy_rows(corpus.database, copy, connection)
            return set(connection.scalars(select(Call.id)))
    finally:
        copy.engine.dispose()


def _copy_call(files: CallFiles, copy: CallFiles, *, settled: bool) -> None:
    try:
        # The journal before the tracks, so that it names no span that they lack.
        for path in sorted(files.folder.iterdir(), key=lambda path: path != files.journal):
            if path.suffix != ".new":
                copy_file(path, copy.folder / path.name)
    except FileNotFoundError:  # It has just been erased.
        shutil.rmtree(copy.folder, ignore_errors=True)
        return
    if not settled:
        copy.lease.touch(0o600)


def _copy_models(store: ModelStore, copy: ModelStore) -> None:
    """A model is whole if it is still in use once it is copied."""
    for task in _names(store.root):
        while (model := store.current(task)) and model.exists():
            with suppress(FileNotFoundError):
                for path in _files(model.parent):
                    copy_file(path, copy.root / path.relative_to(store.root))
            if store.current(task) == model:
                (copy.root / task / POINTER).write_text(model.parent.name)
                break
            shutil.rmtree(copy.root / task, ignore_errors=True)


def _copy_the_rest(corpus: Corpus, copy: Path) -> None:
    folder, data = corpus.study.folder, corpus.study.data
    apart = {data / name for name in ("calls", "exports", "hub-token")} | set(data.glob(f"{FILE}*"))
    apart |= {leases_folder(data), postgresql_mark(data), ModelStore(data).root, *data.glob("*.lock")}
    apart |= {folder / name for name in LEDGERS}
    for path in _files(folder, frozenset(apart)):
        with suppress(FileNotFoundError):
            copy_file(path, copy / path.relative_to(folder))


def _files(folder: Path, apart: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Through links too. Hidden files are drafts, or secrets."""
    for name in _names(folder):
        if (path := folder / name) not in apart:
            yield from _files(path, apart) if path.is_dir() else [path] * path.is_file()


def _names(folder: Path) -> set[str]:
    """Unlike `glob`, it fails on a folder that may not be read."""
    try:
        return {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    except FileNotFoundError:
        return set()
