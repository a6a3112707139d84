"""Placing calls, and looking at those collected."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from wozline.cli.station import Folder
from wozline.errors import WozlineError

app = typer.Typer()


@app.command()
def call(
    uri: Annotated[str, typer.Argument(metavar="SIP-URI")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Audio files, one for each turn.")],
    keys: Annotated[str, typer.Option(help="What to press first. A comma waits for the next prompt.")] = "1",
    synthetic: Annotated[
        bool, typer.Option("--synthetic", help="Mark the call as no person's speech.")
    ] = False,
) -> None:
    """Phone a station, give consent, and speak the files as turns."""
    import asyncio

    from wozline.audio import g711
    from wozline.audio.files import read_audio
    from wozline.operations.calling import place_call

    if not re.fullmatch(r"[0-9*#,]*", keys):
        raise typer.BadParameter("use only digits, *, # and commas.", param_hint="--keys")
    turns = [g711.encode(read_audio(file)) for file in files]
    groups = [group for group in keys.split(",") if group]
    asyncio.run(
        place_call(uri, turns, groups, synthetic, lambda turn: typer.echo(f"spoke {files[turn]}", err=True))
    )


@app.command()
def calls(
    folder: Folder,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object for each call.")] = False,
) -> None:
    """List a study's calls with their turns."""
    from wozline.config.study import load_study
    from wozline.corpus.listing import list_calls
    from wozline.corpus.settling import settle
    from wozline.corpus.store import Corpus

    corpus = Corpus(load_study(folder))
    settle(corpus)
    for listed in list_calls(corpus):
        print(json.dumps(listed, ensure_ascii=False) if as_json else describe_call(listed))


@app.command()
def recognise(
    folder: Folder,
    model: Annotated[
        str | None, typer.Option(help="A Whisper's hub name or folder; else the study's.")
    ] = None,
) -> None:
    """Recognise every turn that another model heard. People's texts stay, and a second run resumes."""
    import asyncio
    import os

    from wozline.cli.progress import progress_bar
    from wozline.config.study import load_study
    from wozline.operations.recognising import recognise_corpus

    study = load_study(folder)
    if model:
        named = str(Path(model).resolve()) if Path(model).is_dir() else model
        study = study.model_copy(
            update={"recognition": study.recognition.model_copy(update={"model": named})}
        )
    os.nice(15)  # calls may be going on
    with progress_bar("Recognising turns") as advance:
        refused = asyncio.run(recognise_corpus(study, advance))
    if refused:
        raise WozlineError("\n".join(refused))


def describe_call(listed: dict[str, Any]) -> str:
    lines = [f"{listed['id']}  {listed['status']}, {listed['seconds']:.0f} s by {listed['line']}"]
    for turn in listed["turns"]:
        text = (
            "(waiting for the recogniser)"
            if turn["transcript"] is None
            else turn["transcript"] or "(no speech)"
        )
        lines.append(f"  {turn['start']:6.1f} s  {turn['language']}  {text}")
        lines += [
            f"{'':12}{language}  {translation}" for language, translation in turn["translations"].items()
        ]
    # A transcript must not be able to drive the terminal.
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
