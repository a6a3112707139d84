"""Scenarios, their cards, speakers' sheets, and what the two forms of scenario do to speech."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from wozline.cli.station import Folder
from wozline.errors import WozlineError

app = typer.Typer()

AsJson = Annotated[bool, typer.Option("--json", help="Write JSON.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same scenarios.")]
_MOST = 1_000_000


@app.command()
def scenarios(
    folder: Folder,
    count: Annotated[int, typer.Option(min=0, max=_MOST, metavar="N", help="How many to make.")] = 10,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Make scenarios that cover the study's task model evenly, one a line."""
    from wozline.study.scenarios import generate
    from wozline.study.tasks import load_task_model

    for draft in generate(load_task_model(folder), count, seed):
        line = f"{draft.task}.{draft.subtask}\t{' '.join(draft.text.split())}"
        print(json.dumps(vars(draft), ensure_ascii=False) if as_json else line)


@app.command()
def coverage(
    folder: Folder,
    count: Annotated[
        int | None, typer.Option(min=0, max=_MOST, metavar="N", help="Of N new scenarios instead.")
    ] = None,
    seed: Seed = 0,
    finished: Annotated[bool, typer.Option("--finished", help="Only those that speakers finished.")] = False,
    as_json: AsJson = False,
) -> None:
    """Report how speakers' scenarios cover the tasks, the subtasks and the slots' values."""
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus
    from wozline.study import coverage as covering
    from wozline.study.scenarios import generate
    from wozline.study.tasks import load_task_model

    model = load_task_model(folder)
    if count is None:
        with Corpus(load_study(folder)).reading() as session:
            report = covering.coverage(model, covering.dealt_scenarios(session, finished))
    elif finished:
        raise typer.BadParameter("new scenarios cannot have been finished.", param_hint="--finished")
    else:
        report = covering.coverage(model, generate(model, count, seed))
    print(json.dumps(report, ensure_ascii=False) if as_json else _describe_coverage(report))


def _describe_coverage(report: dict[str, Any]) -> str:
    if not report["scenarios"]:
        return "There are no such scenarios yet. --count N reports on N new ones."
    lines = [f"{report['scenarios']} scenarios"]
    for task, subtasks in report["tasks"].items():
        lines.append(f"{task:<26}{sum(subtasks.values()):>7}")
        lines += [f"  {subtask:<24}{count:>7}" for subtask, count in subtasks.items()]
    lines.append(f"\n{'slot':<18}{'values used':>15}  uses of each")
    for name, slot in report["slots"].items():
        uses, used = slot["used"].values(), f"{len(slot['used'])} of {slot['values']}"
        lines.append(f"{name:<18}{used:>15}  {min(uses, default=0)} to {max(uses, default=0)}")
    return "\n".join(lines)


@app.command()
def cards(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    each: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Cards of each subtask.")] = 2,
    seed: Seed = 0,
) -> None:
    """Draw cards of every subtask, each with its meaning folded away, to try on a stranger."""
    from wozline.config.study import load_study
    from wozline.study.sheets import Sheets

    out.write_text(Sheets(load_study(folder)).contact_sheet(each, seed), "utf-8")
    print(out)


@app.command()
def sheets(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for the HTML files.")],
    speaker: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this speaker's.")] = None,
    per_file: Annotated[
        int, typer.Option(min=1, max=2000, metavar="N", help="Sheets in a file. Use 1 to mail them.")
    ] = 100,
) -> None:
    """Write speakers' sheets, to print on A4 from a browser."""
    from wozline.config.study import load_study
    from wozline.corpus.audit import audit, shell_user
    from wozline.corpus.store import Corpus
    from wozline.study.assignment import deal_to_all
    from wozline.study.sheets import Sheets, listed_speakers

    # A sheet left from an earlier run could be that of a speaker who has since been erased.
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise WozlineError(f"{out} exists and is not an empty folder, so nothing was written.")
    corpus = Corpus(load_study(folder))
    maker = Sheets(corpus.study)
    deal_to_all(corpus)
    with corpus.reading() as session:
        speakers = listed_speakers(session, speaker or ())
        with corpus.writing() as writing:
            audit(writing, shell_user(), "printed", " ".join(speaker or ["all sheets"]))
        out.mkdir(parents=True, exist_ok=True)
        for first in range(0, len(speakers), per_file):
            some = speakers[first : first + per_file]
            name = some[0].id if len(some) == 1 else f"sheets-{first + 1:04}-{first + len(some):04}"
            path = out / f"{name}.html"
            path.write_text(maker.printed(session, some, standalone=True), "utf-8")
            print(path)
    if warning := maker.warning():
        typer.echo(warning, err=True)


@app.command()
def redeal(
    folder: Folder, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """After a change of scenarios.toml, give new scenarios to the speakers who have not called yet."""
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus
    from wozline.study.assignment import deal_again
    from wozline.study.sheets import check
    from wozline.study.tasks import load_task_model

    study = load_study(folder)
    load_task_model(folder)
    if faults := check(study):
        raise WozlineError("\n".join(faults))
    if not yes:
        typer.confirm("Sheets already printed for those speakers will be wrong. Go on?", abort=True, err=True)
    print(f"Dealt new scenarios to {deal_again(Corpus(study))} speakers.")


@app.command()
def wording(
    folder: Folder,
    checked: Annotated[
        bool, typer.Option("--checked", help="Only transcripts that a person checked.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compare visual and written scenarios: lexical variety, and overlap with the scenario's wording."""
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus
    from wozline.study.wording import compare_conditions, said_in

    study = load_study(folder)
    with Corpus(study).reading() as session:
        turns = (said for said in said_in(session) if said.checked or not checked)
        report = compare_conditions(turns, study.language)
    print(json.dumps(report) if as_json else _describe_wording(report))


def _describe_wording(report: dict[str, Any]) -> str:
    def cell(figure: Any) -> str:
        if not isinstance(figure, dict):
            return str(figure)
        interval = figure["interval"]
        return f"{figure['percent']} %" + (f" ({interval[0]} to {interval[1]})" if interval else "")

    conditions = report["conditions"]
    if not conditions:
        return "No speaker's scenario has such a transcript yet."
    titles = {
        "speakers": "speakers",
        "turns": "turns",
        "checked_turns": "  checked by a person",
        "words": "words",
        "different_words": "different words",
        "variety": f"different words in {report['sample_words']}",
        "word_overlap": "words found in the written form",
        "pair_overlap": "word pairs found in it",
    }
    rows = [["", *conditions]]
    rows += [
        [title, *(cell(figures[key]) for figures in conditions.values())] for key, title in titles.items()
    ]
    return "\n".join(f"{title:<32}" + "".join(f"{each:>24}" for each in cells) for title, *cells in rows)
