import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def generate(
    pairs: Annotated[int, typer.Option(min=0, help="How many lines to write.")],
    target: Annotated[str, typer.Option("--to", help="Language of the second column.")] = "en",
    source: Annotated[str, typer.Option("--from", help="Language of the first column.")] = "it",
    seed: Annotated[int, typer.Option(help="The same seed gives the same lines.")] = 0,
    grammar: Annotated[
        Path | None, typer.Option(help="A folder of *.grammar files. Without it, the hotel's.")
    ] = None,
    labelled: Annotated[
        bool, typer.Option("--labelled", help="Write a table of intent, tokens and BIO tags instead.")
    ] = False,
) -> None:
    """Write synthetic sentence pairs: source, tab, target."""
    from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar

    generator = Generator(load_grammar(grammar or STARTER_GRAMMAR), source.lower(), target.lower(), seed)

    def labelled_row() -> tuple[str, ...]:
        intent, tokens, tags = generator.labelled()
        return intent, " ".join(tokens), " ".join(tags)

    if labelled:
        print("intent\ttokens\ttags")
    row = labelled_row if labelled else generator.pair
    sys.stdout.writelines("\t".join(row()) + "\n" for _ in range(pairs))
