"""Proposing pronunciations, in SAMPA with a space between phonemes."""

import re
from collections.abc import Sequence

from wozline.corpus.lexicon.espeak import espeak_ipa, to_sampa
from wozline.corpus.lexicon.spelling import spelling_rules
from wozline.corpus.markup import is_noise, spoken_words

LONGEST_WORD = 100


def split_variant(word: str) -> tuple[str, int]:
    r"""bus\2 is the second pronunciation of bus, and a bare word is its first."""
    found = re.fullmatch(r"(.+)\\(\d{1,4})", word)
    return (found[1], int(found[2])) if found else (word, 1)


def phoneme_inventory(language: str) -> list[str]:
    """Empty for a language that espeak-ng pronounces."""
    return rules.phonemes if (rules := spelling_rules(language)) else []


def propose(word: str, language: str) -> str:
    return propose_all([word], language)[0]


def propose_all(texts: Sequence[str], language: str) -> list[str]:
    """The standard pronunciation of each text, or "" for one that holds digits, symbols or no word."""
    split = [[split_variant(w)[0] for w in spoken_words(text) if not is_noise(w)] for text in texts]
    sayable = sorted({word for words in split for word in words if is_sayable(word)})
    if rules := spelling_rules(language):
        said = {word: rules.read(word) or [] for word in sayable}
    else:
        # A capital is read by its name.
        typed = [" ".join(word[1:].upper()) if word[0] == "$" else word for word in sayable]
        said = dict(zip(sayable, map(to_sampa, espeak_ipa(typed, language)), strict=True)) if typed else {}
    return [
        " ".join(phoneme for word in words for phoneme in said[word]) if all(map(said.get, words)) else ""
        for words in split
    ]


def is_sayable(word: str) -> bool:
    return len(word) <= LONGEST_WORD and not re.search(r"[\d_]", word) and any(map(str.isalpha, word))
