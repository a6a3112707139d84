"""Training models of call types and concepts, using them and scoring them."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wozline.cli.filtering import filter_lines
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
Study = Annotated[Path | None, typer.Option(help="Use this study's model instead.")]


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
    starter: Annotated[
        bool, typer.Option(help="In porting, use the starter study's translator too, if it has the pair.")
    ] = True,
    test_on_source: Annotated[
        bool, typer.Option("--test-on-source", help="Translate each turn, instead of the training sentences.")
    ] = False,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Read one call type as another; may be repeated."),
    ] = None,
    concepts: Annotated[Path | None, typer.Option(help="A TOML file with the kind of each concept.")] = None,
) -> None:
    """Learn call types and concepts from labelled sentences."""
    from wozline.config.section import read_toml
    from wozline.translation.text import check_language
    from wozline.understanding.concepts import Concepts
    from wozline.understanding.labelled import read_labelled, renamed
    from wozline.understanding.model import check_replaceable

    if (translator or test_on_source) and not port_to:
        raise WozlineError("Name the new language with --port-to.")
    if port_to and check_language(port_to) == check_language(language):
        raise WozlineError(f"The sentences are in {language} already. Give --port-to another language.")
    language, examples = check_language(language), renamed(read_labelled(table), rename or ())
    kinds = read_toml(concepts, Concepts) if concepts else None
    check_replaceable(out)
    typer.echo(f"Learning from {len(examples):,} sentences.", err=True)
    if port_to:
        from wozline.understanding import porting

        languages = language, check_language(port_to)
        translators = [*(translator or ()), *(porting.starter_translators(languages) if starter else ())]
        port = porting.for_test_on_source if test_on_source else porting.train_on_target
        port(examples, languages, translators, kinds).save(out)
    else:
        from wozline.understanding import training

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
    filter_lines(lambda line: json.dumps(understander.understand_text(line).model_dump()))


@app.command("evaluate-understanding")
def evaluate_understanding(
    table: Table, language: Language = "it", model: Model = None, study: Study = None
) -> None:
    """Score a model: accuracy, slot F1, concept error rate and the rejection curve, as a JSON object."""
    from wozline.understanding.labelled import read_labelled
    from wozline.understanding.scores import rejection_curve, score

    examples, understander = read_labelled(table), _load(language, model, study)
    understander.reject_below = 0
    meanings = understander.understand_examples(examples)
    curve = [point._asdict() for point in rejection_curve(examples, meanings)]
    print(json.dumps({"sentences": len(examples), **score(examples, meanings)._asdict(), "rejection": curve}))


def _load(language: str, model: Path | None, study: Path | None) -> "Understander":
    from wozline.config.study import load_study
    from wozline.translation.text import check_language
    from wozline.understanding.first_use import STARTER_STUDY, model_in_use, study_model
    from wozline.understanding.understander import load

    if model and study:
        raise WozlineError("Give --model or --study, not both.")
    language = check_language(language)
    if study:
        model = model_in_use(study, language, load_study(study).data)
    understander = load(model or study_model(STARTER_STUDY, language))
    if understander.language != language:
        raise WozlineError(f"{model} understands {understander.language}, not {language}.")
    return understander
