"""The study's progress, its usability, finding calls, and the list by which speakers are paid."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wozline.cli.releases import open_corpus
from wozline.cli.scenarios import AsJson
from wozline.cli.station import Folder

if TYPE_CHECKING:
    from wozline.corpus.store import Corpus

app = typer.Typer()

Round = Annotated[str, typer.Option("--round", metavar="NAME", help="Only this round's calls.")]
Pilot = Annotated[bool, typer.Option("--pilot", help="Count pilot calls too.")]
_AMOUNTS = ("speakers", "calls", "turns", "hours")
_MEASURES = {
    "success": ("Task success", ".0%"),
    "partial": ("Partial success", ".0%"),
    "finished": ("Dialog finished", ".0%"),
    "turns": ("Turns a call", ".1f"),
    "seconds": ("Seconds a call", ".0f"),
    "reprompts": ("Re-prompts a call", ".2f"),
    "sus": ("SUS, 0 to 100", ".1f"),
}


@app.command()
def progress(
    folder: Folder,
    round_: Round = "",
    pilot: Pilot = False,
    as_json: AsJson = False,
) -> None:
    """Report what has been collected against the quotas, and how well it goes."""
    from wozline.study.progress.report import PARTS

    parts = _report(folder, [part for part in PARTS if part != "usability"], round_, pilot)
    print(_as_json(parts) if as_json else "\n".join(_progress_lines(**parts)))


@app.command()
def usability(
    folder: Folder,
    round_: Round = "",
    pilot: Pilot = False,
    as_json: AsJson = False,
) -> None:
    """Report task success, turns, duration, re-prompts and scores, with a wizard and without."""
    found = _report(folder, ["usability"], round_, pilot)["usability"]
    print(_as_json(found) if as_json else "\n".join(_usability_lines(**found)))


@app.command()
def search(
    folder: Folder,
    words: Annotated[str, typer.Argument(help="In transcripts, translations or notes.")] = "",
    since: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
    overnight: Annotated[bool, typer.Option("--overnight", help="Last night's calls.")] = False,
    speaker: Annotated[str, typer.Option(metavar="ID")] = "",
    round_: Round = "",
    kind: Annotated[str | None, typer.Option(help="real, pilot or synthetic")] = None,
    mode: Annotated[str | None, typer.Option(help="assisted or automated")] = None,
    status: Annotated[str | None, typer.Option(help="Such as completed or interrupted.")] = None,
    line: Annotated[str, typer.Option(help="Such as sip, browser or import.")] = "",
    flagged: Annotated[bool, typer.Option("--flagged", help="With a flagged turn.")] = False,
    audio: Annotated[str | None, typer.Option(help="bad, clipped, quiet or gaps")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object for each call.")] = False,
) -> None:
    """Find calls by their words and their facts, newest first."""
    from pydantic import ValidationError

    from wozline.cli.calls import describe_call
    from wozline.config.section import describe
    from wozline.corpus.listing import describe_calls
    from wozline.study.progress.search import CallFilter, find_calls

    facts = {"speaker": speaker, "round": round_, "kind": kind, "mode": mode, "status": status, "line": line}
    times = {"since": since, "until": until, "overnight": overnight}
    try:
        wanted = CallFilter.model_validate(
            {"search": words, "flagged": flagged, "audio": audio} | facts | times
        )
    except ValidationError as error:
        raise typer.BadParameter(" ".join(describe(error))) from None
    corpus = _counted(folder)
    with corpus.reading() as session:
        found = find_calls(session, wanted, corpus.study.schedule)
        for call in describe_calls(session, corpus, found):
            print(_as_json(call) if as_json else describe_call(call))


@app.command()
def completion(
    folder: Folder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="An .xlsx or .csv file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object for each speaker.")] = False,
) -> None:
    """List how far each speaker has come, for paying them. Without --out it prints CSV."""
    from wozline.corpus.audit import shell_user
    from wozline.study.progress.completion import as_csv, as_workbook, completion_list

    write = {".xlsx": as_workbook, ".csv": as_csv}.get(out.suffix.lower() if out else ".csv")
    if write is None or (out and as_json):
        raise typer.BadParameter("name an .xlsx or a .csv file, or use --json alone.", param_hint="--out")
    rows = completion_list(_counted(folder), shell_user())
    if as_json:
        for row in rows[1:]:
            print(_as_json(dict(zip(rows[0], row, strict=True))))
    elif out:
        out.write_bytes(write(rows))
    else:
        sys.stdout.buffer.write(write(rows))


def _counted(folder: Path) -> "Corpus":
    from wozline.corpus.settling import settle
    from wozline.corpus.tallies import recount_stale

    settle(corpus := open_corpus(folder))
    recount_stale(corpus)
    return corpus


def _report(folder: Path, parts: Iterable[str], round_: str, pilot: bool) -> dict[str, Any]:
    from wozline.study.progress.report import report
    from wozline.study.progress.scope import Scope

    corpus = _counted(folder)
    return {part: report(corpus, Scope(round_, pilot), part) for part in parts}


def _as_json(found: Any) -> str:
    return json.dumps(found, ensure_ascii=False, default=lambda time: time.isoformat())


def _shown(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _amounts_line(row: dict[str, Any]) -> str:
    return ", ".join(
        f"{round(row[name]['done'], 2):,}{f' of {quota:,}' if (quota := row[name]['quota']) else ''} {name}"
        for name in _AMOUNTS
    )


def _progress_lines(**parts: Any) -> Iterator[str]:
    amounts, night, words, waits = (
        parts[name] for name in ("amounts", "overnight", "vocabulary", "responses")
    )
    yield f"Collected: {_amounts_line(amounts)}"
    for attribute, groups in amounts["attributes"].items():
        yield from (f"  {attribute} {row['group'] or '(any other)'}: {_amounts_line(row)}" for row in groups)
    yield "Overnight: {calls} calls, {finished} finished, {interrupted} interrupted".format_map(night)
    covered = sum(row["finished"] > 0 for row in parts["subtasks"])
    yield f"Subtasks with a finished scenario: {covered} of {len(parts['subtasks'])}"
    yield "Vocabulary: {different:,} different words in {words:,}".format_map(words)
    for texts in ("transcripts", "translations"):
        yield f"Words that wizards corrected in {texts}: {_shown(parts['corrections'][texts]['rate'], '.1%')}"
    if waits["answers"]:
        yield "Wizards answered in a median of {median} s, and nine times in ten within {slow} s".format_map(
            waits
        )
    if (suggestions := parts["suggestions"])["offered"]:
        yield "Suggestions taken: {taken:,} of {offered:,} ({rate:.0%})".format_map(suggestions)
    yield "Calls with bad audio: {bad} (clipped {clipped}, too quiet {quiet}, gaps {gaps})".format_map(
        parts["audio"]
    )


def _usability_lines(assisted: Any, automated: Any, mixed: Any) -> Iterator[str]:
    def cell(estimate: dict[str, Any], form: str) -> str:
        ends = " to ".join(format(end, form) for end in estimate["interval"] or ())
        return f"{_shown(estimate['value'], form)}{ends and f' ({ends})'}, n={estimate['n']}"

    modes = assisted, automated
    rows = [["", "assisted", "automated"], ["Calls", *(str(mode["calls"]) for mode in modes)]]
    rows += [
        [title, *(cell(mode[name], form) for mode in modes)] for name, (title, form) in _MEASURES.items()
    ]
    rows += [
        [f"{name}, 1 to 5", *(cell(mode["keypad"][name], ".2f") for mode in modes)]
        for name in assisted["keypad"]
    ]
    yield from (f"{title:24} {left:34} {right}" for title, left, right in rows)
    if scored := automated["scored_automatically"]:
        yield f"\nCalls whose outcome is the automatic score, since nobody marked one: {scored}"
    if mixed["sus"]["n"]:
        yield f"\nSUS of speakers who had calls of both kinds: {cell(mixed['sus'], '.1f')}"
    yield "\nIn brackets: 95 % intervals, given from five callers on."
