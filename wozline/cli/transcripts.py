"""Transcription markup, and the pronunciation lexicon."""

import json
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from wozline.cli.filtering import filter_lines
from wozline.cli.learning import AsJson
from wozline.cli.releases import open_corpus
from wozline.cli.station import Folder

app = typer.Typer()
lexicon = typer.Typer(help="Review the pronunciations of a study's words.", no_args_is_help=True)
app.add_typer(lexicon, name="lexicon")

Word = Annotated[
    str, typer.Argument(metavar="WORD", help=r"With its variant's number if not 1, as in bus\2.")
]


class Purpose(StrEnum):
    acoustic = "acoustic"
    translation = "translation"


@app.command()
def markup(purpose: Annotated[Purpose, typer.Option("--for", help="Which transcript to write.")]) -> None:
    """Resolve the /translation/acoustic/ patterns of standard input, a line for each line."""
    from wozline.corpus.markup import resolve

    filter_lines(lambda line: getattr(resolve(line), purpose))


@app.command()
def pronounce(language: Annotated[str, typer.Option(help="Any but Italian needs espeak-ng.")] = "it") -> None:
    """Write the SAMPA phonemes of each word on standard input, a line for each line."""
    from wozline.corpus.lexicon.pronouncing import propose
    from wozline.translation.text import check_language

    code = check_language(language)
    propose("a", code)  # so that a language that cannot be pronounced is refused once

    def phonemes(line: str) -> str:
        if not (said := propose(line, code)) and line.strip():
            typer.echo(f'warning: "{line.strip()[:80]}" has no pronunciation. Write it in letters.', err=True)
        return said

    filter_lines(phonemes)


@lexicon.command("missing")
def missing(folder: Folder, as_json: AsJson = False) -> None:
    """List the transcripts' words that no one has reviewed, with their count and a proposal."""
    from wozline.corpus.lexicon.pronouncing import propose_all
    from wozline.corpus.lexicon.usage import missing_words

    corpus = open_corpus(folder)
    with corpus.reading() as session:
        words = missing_words(session, corpus.study.language)
    for one, proposal in zip(
        words, propose_all([one.word for one in words], corpus.study.language), strict=True
    ):
        name = one.word if one.variant == 1 else f"{one.word}\\{one.variant}"
        record = json.dumps(asdict(one) | {"proposal": proposal}, ensure_ascii=False)
        print(record if as_json else f"{name}\t{one.count}\t{proposal}")


@lexicon.command("set")
def set_entry(
    folder: Folder,
    word: Word,
    phonemes: Annotated[
        list[str] | None, typer.Argument(metavar="PHONEME...", help="Without them, the proposal is accepted.")
    ] = None,
    non_word: Annotated[bool, typer.Option("--non-word", help="It is a misreading or a fragment.")] = False,
) -> None:
    """Add or replace a reviewed pronunciation."""
    from wozline.corpus.audit import shell_user
    from wozline.corpus.lexicon.entries import save_entry
    from wozline.corpus.lexicon.pronouncing import propose, split_variant

    corpus, (bare, variant) = open_corpus(folder), split_variant(word)
    language = corpus.study.language
    said = " ".join(phonemes) if phonemes else propose(bare, language)
    with corpus.writing() as session:
        entry = save_entry(
            session, language, bare, said, variant=variant, non_word=non_word, author=shell_user()
        )
    print(f"{entry.word}\\{entry.variant}: {entry.phonemes}")


@lexicon.command("remove")
def remove(folder: Folder, word: Word) -> None:
    """Take a reviewed pronunciation out."""
    from wozline.corpus.lexicon.entries import remove_entry
    from wozline.corpus.lexicon.pronouncing import split_variant

    corpus = open_corpus(folder)
    with corpus.writing() as session:
        remove_entry(session, corpus.study.language, *split_variant(word))


@lexicon.command("list")
def list_entries(
    folder: Folder, kaldi: Annotated[bool, typer.Option("--kaldi", help="As Kaldi's lexicon.txt.")] = False
) -> None:
    """Write the reviewed words as dict.txt."""
    from wozline.corpus.lexicon.dictionary import dict_lines, dictionary, kaldi_lines
    from wozline.corpus.lexicon.entries import entries

    corpus = open_corpus(folder)
    with corpus.reading() as session:
        reviewed = entries(session, corpus.study.language)
    said = dictionary({entry.word for entry in reviewed}, reviewed, corpus.study.language)
    for line in kaldi_lines(said) if kaldi else dict_lines(said):
        print(line)
