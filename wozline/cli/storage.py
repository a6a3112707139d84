"""Backing a study up, restoring it, and moving its database."""

from pathlib import Path
from typing import Annotated

import typer

from wozline.cli.progress import progress_bar
from wozline.cli.station import Folder
from wozline.errors import WozlineError

app = typer.Typer()

Backup = Annotated[Path, typer.Argument(metavar="BACKUP", help="The backup's folder.")]


@app.command()
def backup(folder: Folder, out: Backup) -> None:
    """Copy a whole study into a new folder. Calls may go on meanwhile."""
    from wozline.config.study import load_study
    from wozline.corpus.audit import shell_user
    from wozline.corpus.store import Corpus
    from wozline.operations.backup import back_up

    corpus = Corpus(load_study(folder))
    with progress_bar("Calls") as progress:
        manifest = back_up(corpus, out, shell_user(), progress)
    print(f"Backed up to {out}. Calls: {manifest.calls}.")


@app.command()
def restore(
    source: Backup,
    folder: Folder,
    ledgers: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where newer copies of erasures.jsonl and redactions.jsonl lie."),
    ] = None,
) -> None:
    """Bring a backup back, without what was erased or redacted since."""
    from wozline.corpus.audit import shell_user
    from wozline.operations import restoring

    with progress_bar("Files") as progress:
        restored = restoring.restore(source, folder, ledgers, shell_user(), progress)
    print(f"Restored {folder}. Calls: {restored.calls}. Everybody has to sign in again.")
    if restored.kept_settings:
        print(f"The study keeps its own settings and prompts. The backup's are in {source / 'study'}.")
    if restored.erased.speakers or restored.erased.calls:
        print(
            f"Erased again. Speakers: {len(restored.erased.speakers)}, calls: {len(restored.erased.calls)}."
        )
    if restored.redacted:
        print(f"Redacted again, and back at the desk: {', '.join(restored.redacted)}.")
    if not restored.knew_later_deeds:
        typer.echo(
            "No ledger newer than the backup was found. Whoever withdrew since is back: erase them again, "
            "or restore once more with --ledgers.",
            err=True,
        )


@app.command()
def move_database(folder: Folder) -> None:
    """Move a stopped study's database from SQLite to the PostgreSQL of WOZLINE_DATABASE_URL."""
    from wozline.config.database import DATABASE_URL, database_url
    from wozline.config.study import load_study
    from wozline.corpus import moving

    if (url := database_url()) is None:
        raise WozlineError(f"Set {DATABASE_URL} to the database that the study is to move to.")
    rows = moving.move_database(load_study(folder).data, url)
    print(f"Moved {rows:,} rows, compared each, and deleted the SQLite file. Keep {DATABASE_URL} set.")
