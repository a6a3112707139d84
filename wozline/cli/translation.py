"""Training translation models, and exporting them."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
train = typer.Typer(help="Train a model from examples.", no_args_is_help=True)
app.add_typer(train, name="train")


@train.command("translation")
def train_translation(
    source_file: Annotated[Path, typer.Argument(metavar="SOURCE", help="Sentences, one a line, in UTF-8.")],
    target_file: Annotated[Path, typer.Argument(metavar="TARGET", help="Their translations, line by line.")],
    source: Annotated[str, typer.Option("--from", help="The language of SOURCE, such as es.")],
    target: Annotated[str, typer.Option("--to", help="The language of TARGET.")],
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    engine: Annotated[str, typer.Option(help="loglinear, the more accurate, or transducer.")] = "loglinear",
    tune: Annotated[bool, typer.Option(help="Tune weights and a reranker on held-out pairs.")] = True,
) -> None:
    """Learn to translate from two line-parallel files."""
    from wozline.translation import learned
    from wozline.translation.bitext import read_parallel

    learned.train(
        [learned.Corpus(read_parallel(source_file, target_file))],
        out,
        source=source,
        target=target,
        engine=engine,
        tune=tune,
        progress=lambda stage, done: typer.echo(f"{done:4.0%} {stage}", err=True),
    )


@app.command("export-fst")
def export_fst(
    model: Annotated[Path, typer.Argument(help="A model trained with --engine transducer.")],
    out: Annotated[Path, typer.Option(help="The folder for transducer.txt, source.syms and target.syms.")],
) -> None:
    """Write a transducer model in OpenFst's text format."""
    from wozline.translation.learned.openfst import export

    export(model, out)
