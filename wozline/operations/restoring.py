"""Bringing a backup back, without what was erased or redacted since."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, func, select

from wozline.config.database import database_url
from wozline.config.study import Study, load_study
from wozline.corpus import ledger
from wozline.corpus.audit import audit
from wozline.corpus.databases.postgresql import Postgresql
from wozline.corpus.databases.sqlite import Sqlite
from wozline.corpus.exports.staging import staged
from wozline.corpus.moving import move_database
from wozline.corpus.releases.checksums import verify
from wozline.corpus.resilencing import silence_again
from wozline.corpus.scrubbing import rewrite_database
from wozline.corpus.settling import settle
from wozline.corpus.store import Corpus, errors_named
from wozline.corpus.tables.accounts import Ticket
from wozline.corpus.tables.calls import Call
from wozline.errors import WozlineError
from wozline.operations.backup import LEDGERS, MANIFEST, Manifest, copy_file, sync_tree
from wozline.study.erasure import Erased, replay_erasures

_FAULTS_NAMED = 5


@dataclass(frozen=True)
class Restored:
    calls: int
    erased: Erased
    redacted: list[str]  # calls
    knew_later_deeds: bool  # whether anything could tell what was erased after the backup
    kept_settings: bool


def check_backup(backup: Path) -> Manifest:
    if not (backup / MANIFEST).is_file():
        raise WozlineError(f"{backup} is not a backup: it has no {MANIFEST}.")
    if faults := verify(backup):
        named = "; ".join(faults[:_FAULTS_NAMED])
        raise WozlineError(f"The backup {backup} is damaged (faults: {len(faults)}): {named}.")
    return Manifest.model_validate_json((backup / MANIFEST).read_bytes())


def restore(
    backup: Path, folder: Path, ledgers: Path | None, actor: str, progress: Callable[[int, int], None]
) -> Restored:
    """All is done on a draft, so erased data reaches neither the study nor PostgreSQL."""
    _require_room(folder, ledgers)
    manifest = check_backup(backup)
    later = [one for one in (folder, manifest.folder, ledgers) if one and _tells_of_deeds(one)]
    with staged(folder / "data") as draft:
        draft.chmod(0o700)
        study = _unpack(backup / "study", draft, progress)
        _merge_ledger(study, ledger.Erasure, later)
        _merge_ledger(study, ledger.Silencing, later)
        calls, erased, redacted = _bring_up_to_date(study, manifest, actor)
        if url := database_url():
            move_database(study.data, url)
        sync_tree(draft)
        # A study that is still there keeps its own settings and prompts, which are newer.
        is_new = not (folder / "study.toml").exists()
        for path in sorted(draft.iterdir(), key=lambda path: (path == study.data, path.name == "study.toml")):
            if is_new or path == study.data or path.name in LEDGERS:
                path.replace(folder / path.name)
    return Restored(calls, erased, redacted, bool(later), not is_new)


def _require_room(folder: Path, ledgers: Path | None) -> None:
    if any((folder / "data").glob("*")):
        raise WozlineError(
            f"{folder / 'data'} is not empty, and nothing is overwritten. Stop the station and move that "
            "folder away, or restore into a new one."
        )
    others = [path for path in folder.glob("[!.]*") if path.name not in (*LEDGERS, "data", "lost+found")]
    if others and not (folder / "study.toml").exists():
        raise WozlineError(f"{folder} is neither a study nor empty, so nothing was written.")
    if ledgers and not _tells_of_deeds(ledgers):
        raise WozlineError(f"{ledgers} is no folder with {' or '.join(LEDGERS)}.")
    if url := database_url():
        database = Postgresql(url)
        with errors_named(database), database.engine.connect() as connection:
            database.require_free(connection)
        database.engine.dispose()


def _tells_of_deeds(folder: Path) -> bool:
    return any((folder / name).is_file() for name in LEDGERS)


def _unpack(source: Path, draft: Path, progress: Callable[[int, int], None]) -> Study:
    files = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    for done, path in enumerate(files, 1):
        copy_file(source / path, draft / path)
        if path.is_relative_to("data/releases"):
            (draft / path).chmod(0o400)
        progress(done, len(files))
    return load_study(draft)


def _merge_ledger(study: Study, kind: type[ledger.Deed], folders: Sequence[Path]) -> None:
    known = set(ledger.entered(study.folder, kind))
    for deed in dict.fromkeys(deed for folder in folders for deed in ledger.entered(folder, kind)):
        if deed not in known:
            ledger.enter(study, deed)


def _bring_up_to_date(study: Study, manifest: Manifest, actor: str) -> tuple[int, Erased, list[str]]:
    corpus = Corpus(study, Sqlite(study.data))
    try:
        settle(corpus)
        since = ledger.entered(study.folder, ledger.Silencing)[manifest.redactions :]
        redacted = sorted({deed.call for deed in since if silence_again(corpus, deed)})
        erased = replay_erasures(corpus)
        with corpus.writing() as session:
            # Sessions that were ended since, and links that were used, would be good again.
            session.execute(delete(Ticket))
            audit(session, actor, "restored", f"the backup of {manifest.made_at:%Y-%m-%d, %H:%M} UTC")
            calls = session.scalar(select(func.count(Call.id))) or 0
        if redacted:
            rewrite_database(corpus)
        return calls, erased, [call for call in redacted if call not in erased.calls]
    finally:
        corpus.engine.dispose()
