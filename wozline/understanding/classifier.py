"""Call types: a linear model over words, pairs of words and runs of letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wozline.understanding.words import MARKS, general

Floats = NDArray[np.float32]

STEM = 5  # letters
LETTERS = "#"  # starts the features that are runs of letters
LETTER_WEIGHT = 0.5  # a word has many of them


def features(tokens: Sequence[str], language: str) -> list[str]:
    words = [general(token, language) for token in tokens if token not in MARKS]
    stems = ["<", *(word[:STEM] for word in words), ">"]
    found = [*words, *map(" ".join, pairwise(stems)), f"<{len(words).bit_length()} long>"]
    found += [f"{first} _ {third}" for first, third in zip(stems, stems[2:], strict=False)]
    found += [run for word in words for run in _runs(word)]
    return list(dict.fromkeys([*found, "?"] if "?" in tokens else found))


@lru_cache(maxsize=1 << 16)
def _runs(word: str) -> list[str]:
    edged = "" if word.startswith("$") else f"<{word[:30]}>"
    return [LETTERS + edged[at : at + size] for size in (3, 4, 5) for at in range(len(edged) - size + 1)]


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.divide(odds, odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Classifier:
    rows: dict[str, int]  # of each feature, in `rarity` and `weights`
    rarity: Floats  # inverse document frequency
    weights: Floats  # a column for each label
    bias: Floats

    def scores(self, found: Sequence[str]) -> Floats:
        """The logarithms of the labels' odds."""
        rows = [self.rows[feature] for feature in found if feature in self.rows]
        values = self.rarity[rows]
        scores: Floats = values @ self.weights[rows] / (np.linalg.norm(values) or 1) + self.bias
        return scores
