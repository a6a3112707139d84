"""Training models of call types and concepts, using them and scoring them."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wozline.cli.translation import train
from wozline.errors import WozlineError

if TYPE_CHECKING:
    from wozline.understanding.understander import Understander

app = typer.Typer()

Table = Annotated[
    Path, typer.Argument(metavar="TSV", help="Columns intent, tokens and tags (BIO), in UTF-8.")
]
Language = Annotated[str, typer.Option(help="The language of the sentences.")]
Model = Annotated[Path | None, typer.Option(help="A trained model. Without it, the hotel's.")]
Study = Annotated[Path | None, typer.Option(help="Use the model of this study's grammar instead.")]


@train.command("understanding")
def train_understanding(
    table: Table,
    language: Language,
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    port_to: Annotated[str | None, typer.Option(help="Make the model understand this language.")] = None,
    translator: Annotated[
        list[Path] | None,
        typer.Option(help="A translation model between the two, in either direction; may be repeated."),
    ] = None,
    concepts: Annotated[Path | None, typer.Option(help="A TOML file with the kind of each concept.")] = None,
) -> None:
    """Learn call types and concepts from labelled sentences."""
    from wozline.config.section import read_toml
    from wozline.translation.text import check_language
    from wozline.understanding.concepts import Concepts
    from wozline.understanding.labelled import read_labelled
    from wozline.understanding.model import check_replaceable

    if bool(port_to) != bool(translator):
        raise WozlineError("Give --port-to and --translator together.")
    language, examples = check_language(language), read_labelled(table)
    kinds = read_toml(concepts, Concepts) if concepts else None
    check_replaceable(out)
    typer.echo(f"Learning from {len(examples):,} sentences.", err=True)
    from wozline.understanding import porting, training

    if port_to and translator:
        porting.port(examples, (language, check_language(port_to)), translator, kinds).save(out)
    else:
        training.train(examples, language, concepts=kinds).save(out)


@app.command()
def understand(
    language: Language = "it",
    model: Model = None,
    study: Study = None,
    reject_below: Annotated[
        float | None, typer.Option(min=0, max=1, help="With less confidence, the type is other.")
    ] = None,
) -> None:
    """Write the call type and concepts of each line of standard input, as a JSON object."""
    understander = _load(language, model, study)
    if reject_below is not None:
        understander.reject_below = reject_below
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            meaning = understander.understand_text(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise WozlineError(f"Line {number} of the input is not UTF-8 text.") from None
        print(json.dumps(meaning.model_dump()), flush=True)


@app.command("evaluate-understanding")
def evaluate_understanding(
    table: Table, language: Language = "it", model: Model = None, study: Study = None
) -> None:
    """Score a model: accuracy, slot F1, concept error rate and the rejection curve, as a JSON object."""
    from wozline.understanding.labelled import read_labelled
    from wozline.understanding.scores import rejection_curve, score

    examples, understander = read_labelled(table), _load(language, model, study)
    understander.reject_below = 0
    meanings = [understander.understand_text(" ".join(example.tokens)) for example in examples]
    curve = [point._asdict() for point in rejection_curve(examples, meanings)]
    print(json.dumps({"sentences": len(examples), **score(examples, meanings)._asdict(), "rejection": curve}))


def _load(language: str, model: Path | None, study: Path | None) -> "Understander":
    from wozline.translation.text import check_language
    from wozline.understanding.first_use import STARTER_STUDY, study_model
    from wozline.understanding.understander import load

    if model and study:
        raise WozlineError("Give --model or --study, not both.")
    language = check_language(language)
    understander = load(model or study_model(study or STARTER_STUDY, language))
    if understander.language != language:
        raise WozlineError(f"{model} understands {understander.language}, not {language}.")
    return understander
