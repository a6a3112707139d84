"""Validating the corpus."""

import json
from typing import Annotated, Any

import typer

from wozline.cli.learning import AsJson
from wozline.cli.releases import open_corpus
from wozline.cli.station import Folder
from wozline.errors import WozlineError

app = typer.Typer()


@app.command("draw-sample")
def draw_sample(
    folder: Folder,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed draws the same sample.")] = 1,
    words: Annotated[int, typer.Option(min=10, max=20_000, help="How many source words to draw.")] = 500,
) -> None:
    """Draw a sample by dialog length, to be judged and transcribed again in the console."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.validation import sample

    drawn = sample.draw_sample(open_corpus(folder), seed, shell_user(), words)
    print(f"Drew sample {drawn.id}. Judge it in the console, under Validation.")


@app.command()
def validation(
    folder: Folder,
    sample: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="Without it, the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Report a sample's errors against the two 5 % limits. Fails unless the corpus is valid."""
    from wozline.corpus.validation.report import report
    from wozline.corpus.validation.sample import find_sample

    with open_corpus(folder).reading() as session:
        found = report(session, find_sample(session, sample))
    print(json.dumps(found, ensure_ascii=False) if as_json else _as_text(found))
    if found["verdict"] != "valid":
        raise WozlineError(f"Sample {found['id']} is {found['verdict']}.")


def _as_text(report: dict[str, Any]) -> str:
    lines = [f"Sample {report['id']}, seed {report['seed']}: {report['verdict']}"]
    limit = f"(must be below {report['limit']:.0%})"
    for language, tally in report["languages"].items():
        lines.append(f"{language}: {tally['judged']} of {tally['sentences']} sentences judged")
        if tally["judged"]:
            lines += [
                "  " + ", ".join(f"{fault} {count}" for fault, count in tally["errors"].items()),
                f"  misalignment: {tally['misalignment_rate']:.2%} {limit}",
                f"  naturalness, syntax and meaning: {tally['translation_rate']:.2%} {limit}",
            ]
    second = report["transcription"]
    lines.append(f"second transcription: {second['done']} of {second['turns']} turns")
    if second["words"]:
        lines.append(f"  agreement: {second['agreement']:.2%} of {second['words']} words")
    return "\n".join(lines)
