"""The corpus on its way in and out."""

import json
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wozline.cli.learning import AsJson
from wozline.cli.progress import progress_bar
from wozline.cli.station import Folder
from wozline.errors import WozlineError

if TYPE_CHECKING:
    from wozline.corpus.checks import Finding
    from wozline.corpus.store import Corpus
    from wozline.corpus.tables.releases import Release

app = typer.Typer()

_FORMATS = (
    "lcstar, lhotse, kaldi, nemo, audiofolder, textgrid, eaf, tmx, bitext, lm-text, labels, "
    "eutrans or lexicon"
)
_BELOW_CALLS = 10
_WARNINGS_SHOWN = 5  # of each area

Unreviewed = Annotated[bool, typer.Option("--include-unreviewed", help="Also text that no one has reviewed.")]
Pilot = Annotated[bool, typer.Option("--include-pilot", help="Also the calls of pilot rounds.")]
Author = Annotated[str | None, typer.Option(hidden=True, help="The console's account that asked for this.")]


@app.command()
def export(
    folder: Folder,
    format: Annotated[str, typer.Option(help=f"{_FORMATS}.")],
    out: Annotated[Path, typer.Option(help="A new or empty folder.")],
    include_unreviewed: Unreviewed = False,
    include_pilot: Pilot = False,
    author: Author = None,
) -> None:
    """Write the consented, reviewed turns in another tool's format."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.exports import exporting
    from wozline.corpus.exports.selection import Selection

    with (
        _long_job(folder, "Exporting") as (corpus, progress),
        Selection(corpus, include_unreviewed, include_pilot) as selection,
    ):
        done = exporting.export(selection, format, out, author=author or shell_user(), progress=progress)
    print(f"Wrote {done.path}: {_size(done)}.")


@app.command()
def release(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as 1.0. It is never used again.")],
    format: Annotated[
        list[str] | None, typer.Option(help="As for export; may be repeated. Without it, eutrans and lcstar.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Without it, DIR/data/releases/NAME.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Release although the checks find faults.")] = False,
    include_unreviewed: Unreviewed = False,
    include_pilot: Pilot = False,
    author: Author = None,
) -> None:
    """Check the corpus, and freeze it with checksums and a data card."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.exports.selection import Selection
    from wozline.corpus.releases.freezing import freeze

    shown = Counter[tuple[str, bool]]()

    def show(finding: "Finding") -> None:
        shown[finding.area, finding.blocking] += 1
        if finding.blocking or shown[finding.area, False] <= _WARNINGS_SHOWN:
            print(finding, file=sys.stderr)

    with (
        _long_job(folder, "Releasing") as (corpus, progress),
        Selection(corpus, include_unreviewed, include_pilot) as selection,
    ):
        done = freeze(
            selection,
            name,
            format or (),
            out,
            author=author or shell_user(),
            force=force,
            on_finding=show,
            progress=progress,
        )
    if warnings := ", ".join(f"{area}: {count}" for (area, blocking), count in shown.items() if not blocking):
        print(f"Warnings ({warnings}). `wozline check-corpus` lists them all.", file=sys.stderr)
    print(f"Released {done.path}: {_size(done)}.\nChecksum: {done.digest}")


@app.command()
def releases(folder: Folder, as_json: AsJson = False) -> None:
    """List a study's releases, newest first."""
    from wozline.corpus.releases.register import describe, list_releases

    with open_corpus(folder).reading() as session:
        for one in list_releases(session):
            line = f"{one.name}\t{one.created_at:%Y-%m-%d}\t{_size(one)}\t{one.digest}\t{one.path}"
            print(json.dumps(describe(one), ensure_ascii=False) if as_json else line)


@app.command("check-corpus")
def check_corpus(folder: Folder, include_unreviewed: Unreviewed = False, as_json: AsJson = False) -> None:
    """Check what a release would hold: completeness, audio, markup and the lexicon."""
    from wozline.corpus import checks

    corpus, faults = open_corpus(folder), 0
    os.nice(_BELOW_CALLS)
    for finding in checks.check_corpus(corpus, include_unreviewed):
        print(json.dumps(finding._asdict(), ensure_ascii=False) if as_json else finding)
        faults += finding.blocking
    if faults:
        raise WozlineError(f"Faults that would stop a release: {faults}.")


@app.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="RELEASE", help="The release's folder.")],
    checksum: Annotated[str | None, typer.Option(help="The checksum that `release` printed.")] = None,
) -> None:
    """Confirm that no file of a release was changed, lost or added."""
    from wozline.corpus.releases import checksums

    if faults := checksums.verify(folder, checksum):
        raise WozlineError("\n".join([f"{folder} is not as it was released:", *faults]))
    print(f"{folder} is intact.\nChecksum: {checksums.digest(folder / checksums.CHECKSUMS)}")


@app.command("import")
def import_corpus(
    folder: Folder,
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...", help="LC-STAR XML, audio files, folders of them, or a table of transcripts."
        ),
    ],
    consent: Annotated[
        str | None, typer.Option(help="The consent form that the speakers signed. Recordings need one.")
    ] = None,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="The transcripts need no review.")] = False,
) -> None:
    """Bring in existing recordings or texts. They are then recognised and reviewed like any call."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.imports.sources import import_sources

    with _long_job(folder, "Importing") as (corpus, progress):
        done = import_sources(
            corpus, sources, consent=consent, reviewed=reviewed, author=shell_user(), progress=progress
        )
    print(
        f"Imported calls: {done.calls}. Turns: {done.turns}. Calls that the study knew already: {done.known}."
    )


def open_corpus(folder: Path) -> "Corpus":
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus

    return Corpus(load_study(folder))


@contextmanager
def _long_job(folder: Path, title: str) -> Iterator[tuple["Corpus", Callable[[int, int], None]]]:
    # So that a job that is told to stop takes its unfinished files with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    corpus = open_corpus(folder)
    os.nice(_BELOW_CALLS)
    with progress_bar(title) as progress:
        yield corpus, progress


def _size(release: "Release") -> str:
    return ", ".join(
        f"{unit} {release.statistics['splits']['all'][unit]}"
        for unit in ("speakers", "dialogs", "turns", "hours")
    )
