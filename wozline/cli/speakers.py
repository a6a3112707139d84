"""Speakers, their erasure, rounds and the audit log."""

import json
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wozline.cli.station import Folder

if TYPE_CHECKING:
    from wozline.corpus.store import Corpus
    from wozline.study.erasure import Erased

app = typer.Typer()
speakers = typer.Typer(help="Import, list and erase speakers.", no_args_is_help=True)
rounds = typer.Typer(help="Collection rounds and pilot calls.", no_args_is_help=True)
app.add_typer(speakers, name="speakers")
app.add_typer(rounds, name="rounds")

AsJson = Annotated[bool, typer.Option("--json", help="A JSON object a line.")]
_USES = {"attribute": "Exported with the corpus", "private": "Kept private", "dropped": "Not kept"}


def _open(folder: Path) -> "Corpus":
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus

    return Corpus(load_study(folder))


def _as_json(listed: dict[str, Any]) -> str:
    return json.dumps(
        listed, ensure_ascii=False, default=lambda time: datetime.isoformat(time, timespec="seconds")
    )


@speakers.command("import")
def import_(
    folder: Folder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or xlsx, with a column headed name.")],
    namesakes: Annotated[
        Literal["same", "different"] | None,
        typer.Option(help="Whether a row that is like a known speaker is the same person."),
    ] = None,
) -> None:
    """Import a list of speakers. From then on callers need their code."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.spreadsheets import MAX_BYTES
    from wozline.study.importing import import_speakers

    with file.open("rb") as opened:
        content = opened.read(MAX_BYTES + 1)
    imported = import_speakers(_open(folder), content, file.name, shell_user(), namesakes)
    print(f"{imported.added} added, {imported.updated} updated, {imported.unchanged} unchanged.")
    for use, words in _USES.items():
        if columns := [column for column in imported.columns if imported.columns[column] == use]:
            print(f"{words}: {', '.join(columns)}.")
    for notice in imported.notices:
        typer.echo(notice, err=True)


@speakers.command("list")
def list_speakers(
    folder: Folder,
    search: Annotated[str, typer.Option(help="Words to find in a name, id, code or attribute.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the speakers with their codes, and how far each has come."""
    from wozline.study.speakers import describe_speakers, find_speakers

    corpus = _open(folder)
    with corpus.reading() as session:
        for one in describe_speakers(session, corpus.study, find_speakers(session, search)):
            progress = f"calls: {one['calls']:<3} finished: {one['finished']:<3}"
            line = f"{one['id']}  {one['code'] or '':9}  {progress} {one['name'] or ''}"
            print(_as_json(one) if as_json else line)


@speakers.command()
def renew(folder: Folder, speaker: str) -> None:
    """Give a speaker a new code and a new link, and void the old ones."""
    from wozline.corpus.audit import shell_user
    from wozline.study.speakers import renew_code

    with _open(folder).writing() as session:
        code = renew_code(session, speaker, shell_user()).code
    print(code)


@speakers.command("erase")
def erase_(
    folder: Folder,
    who: Annotated[
        list[str], typer.Argument(metavar="WHO", help="A speaker's id, a guest's reference or a call's id.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a speaker or a guest's call for good."""
    from wozline.corpus.audit import shell_user
    from wozline.study.erasure import erase, find_subject

    corpus = _open(folder)
    subject = find_subject(corpus, " ".join(who))  # a reference is written in groups of three
    if not yes:
        typer.confirm(f"Erase {subject.description} for good?", abort=True, err=True)
    _report(erase(corpus, shell_user(), speakers=subject.speakers, calls=subject.calls))


@app.command("purge")
def purge_(folder: Folder) -> None:
    """Erase what is past the retention period, and what a restored backup has brought back."""
    from wozline.study.retention import purge

    purged = purge(_open(folder))
    for erased in purged:
        _report(erased)
    if not purged:
        print("Nothing is due to be erased.")


def _report(erased: "Erased") -> None:
    print(f"Erased. Speakers: {len(erased.speakers)}, calls: {len(erased.calls)}.")
    if erased.models:
        print(f"Models retired: {', '.join(erased.models)}.")
    if erased.releases:
        print("These held some of the calls. Withdraw them, and every copy:", *erased.releases, sep="\n  ")


@app.command()
def audit(
    folder: Folder,
    search: Annotated[str, typer.Option(help="A part of who did it, or of what it was done to.")] = "",
    action: Annotated[str, typer.Option(help="Such as listened, exported or erased.")] = "",
    as_json: AsJson = False,
) -> None:
    """Print who listened, exported or erased, newest first."""
    from wozline.corpus.audit import audit_entries

    with _open(folder).reading() as session:
        for entry in audit_entries(session, search=search, action=action):
            print(_as_json(entry) if as_json else "{at}  {actor:24} {action:15} {subject}".format(**entry))


@rounds.command()
def start(
    folder: Folder,
    name: str,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Keep its calls out of releases and training.")
    ] = False,
) -> None:
    """Start a round. Calls belong to it until the next one starts."""
    from wozline.corpus.audit import shell_user
    from wozline.study.rounds import start_round

    with _open(folder).writing() as session:
        start_round(session, name, pilot, shell_user())


@rounds.command("list")
def list_rounds_(folder: Folder, as_json: AsJson = False) -> None:
    """List the rounds with their completed calls."""
    from wozline.study.rounds import list_rounds

    line = "{started_at}  {name:20} calls: {calls:<6} pilot: {pilot_calls:<6} speakers: {speakers}"
    with _open(folder).reading() as session:
        for one in list_rounds(session):
            print(_as_json(one) if as_json else line.format(**one))


@rounds.command()
def pilot(
    folder: Folder,
    subjects: Annotated[
        list[str], typer.Argument(metavar="WHICH...", help="Rounds, speakers' ids or calls' ids.")
    ],
    off: Annotated[bool, typer.Option("--off", help="Take the mark away.")] = False,
) -> None:
    """Mark calls as pilot calls, which releases and training leave out."""
    from wozline.corpus.audit import shell_user
    from wozline.study.rounds import mark_pilot

    with _open(folder).writing() as session:
        marked = mark_pilot(session, subjects, not off, shell_user())
    print(f"Calls {'unmarked' if off else 'marked'}: {marked}.")
