import getpass
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from wozline.cli.filtering import filter_lines
from wozline.cli.station import Folder
from wozline.errors import WozlineError

app = typer.Typer()
memory = typer.Typer(help="List and revoke the entries of the translation memory.", no_args_is_help=True)
app.add_typer(memory, name="memory")

Source = Annotated[str, typer.Option("--from", help="The language of the text.")]
Target = Annotated[str, typer.Option("--to", help="The language of the translation.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write a JSON object a line.")]


@app.command()
def translate(
    source: Source = "it",
    target: Target = "en",
    model: Annotated[Path | None, typer.Option(help="A trained model. Without it, the hotel's.")] = None,
    study: Annotated[Path | None, typer.Option(help="Use this study's memory and engines instead.")] = None,
) -> None:
    """Translate standard input, a line for each line."""
    from wozline.protocol.hypothesis import Transcript
    from wozline.translation.evaluation import THREADS, folder_engine

    languages = _languages(source, target)
    if model and study:
        raise WozlineError("Give --model or --study, not both.")
    if study:
        from wozline.config.study import load_study
        from wozline.operations.translating import StudyTranslator

    translator = StudyTranslator(load_study(study), languages) if study else folder_engine(model, languages)

    def translated(line: str) -> str:
        if translations := translator.translate([Transcript(text=" ".join(line.split()), confidence=1)]):
            return translations[0].text
        raise WozlineError("no engine translated it.")

    filter_lines(translated, 1 if study else THREADS)


@app.command()
def evaluate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="A TSV or TMX file, or two line-parallel files. Without, the study's held-out text."
        ),
    ] = None,
    source: Source = "it",
    target: Target = "en",
    model: Annotated[list[Path] | None, typer.Option(help="A trained model; may be repeated.")] = None,
    study: Annotated[Path | None, typer.Option(help="Score this study's engines.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score each engine: WER, BLEU, chrF, and precision and recall of the bag of words.

    Without --model or --study, the hotel's model is scored.
    """
    from wozline.config.study import load_study
    from wozline.operations.translating import held_out_pairs
    from wozline.translation import evaluation
    from wozline.translation.material import Material, read_bitext

    languages = _languages(source, target)
    material = Material(load_study(study)) if study else None
    if files:
        pairs = read_bitext(files, languages)
    elif material:
        pairs = held_out_pairs(material, languages)
    else:
        raise WozlineError("Name the files to score on, or a study with --study.")
    engines = {str(folder): evaluation.folder_engine(folder, languages) for folder in model or ()}
    if material:
        engines |= evaluation.study_engines(material, languages)
    scored = evaluation.evaluate(engines or {"hotel": evaluation.folder_engine(None, languages)}, pairs)
    _print_scores([({"engine": name, "sentences": len(pairs)}, s) for name, s in scored.items()], as_json)


@app.command()
def retrain(
    folder: Folder,
    only: Annotated[str | None, typer.Option(help="One model: it-en, understanding-it or the like.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Publish translation and understanding that score worse.")
    ] = False,
) -> None:
    """Train on the grammar, the corpus and the listed bitext, and publish what is no worse."""
    import os

    from wozline.config.study import load_study
    from wozline.operations import retraining
    from wozline.translation.builder import LOW_PRIORITY

    os.nice(LOW_PRIORITY)  # Calls may be going on.
    for outcome in retraining.retrain(load_study(folder), only, force):
        print(f"{outcome.task}: {'published' if outcome.published else 'not published'}: {outcome.reason}.")
        rows = [
            ({"held out": one.held_out, "sentences": one.sentences, "model": name}, scores)
            for one in outcome.comparisons
            for name, scores in (("current", one.current), ("new", one.new))
            if scores
        ]
        _print_scores(rows, as_json=False)
        print(flush=True)


@memory.command("list")
def list_entries(
    folder: Folder,
    search: Annotated[str, typer.Option(help="Only entries with this in their text or author.")] = "",
    revoked: Annotated[bool, typer.Option("--revoked", help="Revoked entries too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the entries, newest first."""
    from wozline.config.study import load_study
    from wozline.corpus.memory import describe, entries
    from wozline.corpus.store import Corpus

    line = "{id}\t{source_language}-{target_language}\t{state}\t{author}\t{source}\t{target}"
    with Corpus(load_study(folder)).reading() as session:
        for entry in map(describe, entries(session, search=search, revoked=revoked)):
            state = "revoked" if entry["revoked_at"] else entry["layer"]
            print(json.dumps(entry, ensure_ascii=False) if as_json else line.format(state=state, **entry))


@memory.command()
def revoke(
    folder: Folder,
    numbers: Annotated[list[int], typer.Argument(metavar="ENTRY...", help="As `memory list` numbers them.")],
) -> None:
    """Stop using entries. The next retraining takes them out of the models too."""
    from wozline.config.study import load_study
    from wozline.corpus.memory import revoke
    from wozline.corpus.store import Corpus

    with Corpus(load_study(folder)).writing() as session:
        for number in numbers:
            revoke(session, number, getpass.getuser())
    print(f"Revoked {', '.join(map(str, numbers))}.")


def _languages(source: str, target: str) -> tuple[str, str]:
    from wozline.translation.text import check_language

    return check_language(source), check_language(target)


def _print_scores(rows: Sequence[tuple[Mapping[str, object], Mapping[str, Any]]], as_json: bool) -> None:
    if as_json:
        for labels, scores in rows:
            print(json.dumps({**labels, **{name: estimate._asdict() for name, estimate in scores.items()}}))
    elif rows:
        table = [[*rows[0][0], *rows[0][1]], *([*map(str, (*a.values(), *b.values()))] for a, b in rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for cells in table:
            print("  ".join(map(str.ljust, cells, widths)).rstrip())
