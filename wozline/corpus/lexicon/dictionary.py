"""A set of words with all their pronunciations, as dict.txt and as Kaldi lists them."""

from collections.abc import Iterable, Iterator

from wozline.corpus.lexicon.pronouncing import propose_all
from wozline.corpus.tables.lexicon import LexiconEntry

Dictionary = dict[str, dict[int, str]]  # phonemes by word and variant


def dictionary(words: Iterable[str], reviewed: Iterable[LexiconEntry], language: str) -> Dictionary:
    """Reviewed pronunciations, and the proposed one where the standard has not been reviewed."""
    found: Dictionary = {word: {} for word in sorted(words)}
    for entry in reviewed:
        if entry.word in found:
            found[entry.word][entry.variant] = entry.phonemes
    unreviewed = [word for word, variants in found.items() if 1 not in variants]
    for word, phonemes in zip(unreviewed, propose_all(unreviewed, language), strict=True):
        if phonemes:
            found[word][1] = phonemes
    return {word: dict(sorted(variants.items())) for word, variants in found.items() if variants}


def dict_lines(pronunciations: Dictionary) -> Iterator[str]:
    for word, variants in pronunciations.items():
        for number, phonemes in variants.items():
            yield f"{word}: {phonemes}" if list(variants) == [1] else f"{word}\\{number}: {phonemes}"


def kaldi_lines(pronunciations: Dictionary) -> Iterator[str]:
    for word, variants in pronunciations.items():
        # Kaldi refuses a line that is there twice.
        yield from (f"{word} {phonemes}" for phonemes in dict.fromkeys(variants.values()))
