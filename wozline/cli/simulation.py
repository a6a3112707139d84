"""Trying a study's dialog out, and giving it its voice."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from wozline.cli.station import Folder, SipPort
from wozline.errors import WozlineError

app = typer.Typer()


@app.command()
def simulate(
    folder: Folder,
    calls: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many calls.")] = 10,
    noise: Annotated[
        float | None,
        typer.Option(min=-10, max=60, metavar="DB", help="Add white noise, this far under the speech."),
    ] = None,
    at_once: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Calls at the same time.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the scenarios, wordings and noise.")] = 0,
    callers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The callers' wording, instead of callers.toml.")
    ] = None,
    text: Annotated[
        bool, typer.Option("--text", help="In writing: no station, no audio, nothing stored.")
    ] = False,
    show: Annotated[
        bool, typer.Option("--show", help="Print every dialog, and not only those that fail.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="A JSON object for each call, then the summary.")
    ] = False,
    sip_port: SipPort = None,
) -> None:
    """Phone the running station with synthetic callers, and report task success, turns and reply delay."""
    import asyncio

    from wozline.cli.progress import progress_bar
    from wozline.config.study import load_study
    from wozline.operations.simulation.report import Outcome, summarise
    from wozline.operations.simulation.running import Simulation

    study = load_study(folder).overridden(sip=sip_port)
    if text and noise is not None:
        raise WozlineError("--noise needs audio, so it cannot go with --text.")
    if at_once > study.calls.max_calls:
        raise WozlineError(f"The study takes {study.calls.max_calls} calls at once, not {at_once}.")
    simulation, done = Simulation(study, calls, seed, callers), list[Outcome]()
    if not simulation.repertoire.script.requests:
        typer.echo("The dialog is plain and understands nothing, so no call can be a success.", err=True)
    try:
        with progress_bar("Simulating calls") as advance:

            def on_call(outcome: Outcome) -> None:
                done.append(outcome)
                advance(len(done), calls)

            advance(0, calls)
            if text:
                simulation.in_writing(on_call)
            else:
                asyncio.run(simulation.by_phone(noise, at_once, on_call))
    finally:
        # Calls take minutes, so those that were made are reported even if the rest are not.
        for call in map(Outcome.describe, done):
            if as_json:
                print(json.dumps(call, ensure_ascii=False))
            elif show or call["verdict"] != "success" or call["stuck"]:
                print(_describe_call(call))
        if done:
            print(json.dumps(summarise(done)) if as_json else _describe_summary(summarise(done)))


@app.command()
def fragments(
    folder: Folder,
    synthesise: Annotated[bool, typer.Option("--synthesise", help="Make the missing ones.")] = False,
) -> None:
    """List the recordings that the automaton joins its sentences from: file, tab, text."""
    from wozline.config.study import load_study
    from wozline.dialog.script import load_script
    from wozline.operations.voicing import Voice
    from wozline.prompts.fragments import FOLDER, file_stem, missing_fragments, recordings

    study, requests = load_study(folder), load_script(folder, None).requests
    if requests is None:
        raise WozlineError("The study's dialog is plain, so it joins no sentences.")
    texts = requests.fragments
    if synthesise:
        missing = missing_fragments(folder, texts)
        Voice(requests.forms.speech.festival, study.language, study.voices, folder).record(missing)
        print(f"Made {len(missing)} fragments in synthetic speech.")
        return
    files = recordings(folder)
    for stem, words in {file_stem(words): words for words in texts}.items():
        print(f"{FOLDER}/{files[stem].name if stem in files else f'{stem}.wav (missing)'}\t{words}")


def _describe_call(call: dict[str, Any]) -> str:
    verdict = call["verdict"] + ", stuck" * call["stuck"]
    lines = [f"{verdict}: {call['scenario']}  {call['call'] or ''}".rstrip()]
    lines += [f"  {who:8}{words}" for who, words in call["dialog"]]
    # What was recognised must not be able to drive the terminal.
    return "".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) + "\n" for line in lines)


def _describe_summary(found: dict[str, Any]) -> str:
    calls, swapped, median = found["calls"], found["success_if_swapped"], found["delay_median"]
    rows = {
        "Task success": f"{found['success']} of {calls} ({found['success'] / calls:.0%})",
        **{f"  {task}": f"{one['success']} of {one['calls']}" for task, one in found["by_task"].items()},
        "  by voice alone": found["success_by_voice"],
        "  with scenarios swapped": None if swapped is None else f"{swapped:.1%}",
        "Partial, failed, stuck": f"{found['partial']}, {found['failure']}, {found['stuck']}",
        "Got a wrong answer too": found["wrong_answer_first"],
        "Used the keypad": found["used_keypad"],
        "Turns in a call": f"{found['turns']:.1f}",
        "Reply delay": median and f"median {median:.2f} s, 90 % under {found['delay_90']:.2f} s",
    }
    return "\n".join(f"{name:26}{value}" for name, value in rows.items() if value is not None)
