"""Chooses feature weights that minimise the expected errors of n-best lists."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from wozline.translation.ngrams import Array

STEPS = 300


class Pool:
    """Every candidate that has been seen for each held-out sentence, with its errors."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        self._references = [[token.lower() for token in reference] for reference in references]
        self._wanted = [_ngrams(reference) for reference in self._references]
        self._features: list[dict[tuple[str, ...], Array]] = [{} for _ in references]
        self._errors: list[dict[tuple[str, ...], float]] = [{} for _ in references]

    def add(self, sentence: int, translations: Sequence[Sequence[str]], features: Array) -> None:
        for translation, row in zip(translations, features, strict=True):
            words = tuple(token.lower() for token in translation)
            self._features[sentence][words] = row
            if words not in self._errors[sentence]:
                # Edit distance alone rewards silence where translation is hard, so missed n-grams count too.
                missed = (self._wanted[sentence] - _ngrams(words)).total() / 3
                self._errors[sentence][words] = (
                    Levenshtein.distance(words, self._references[sentence]) + missed
                )

    def optimise(self, start: Array, prior: Array, low: Array, high: Array, caution: float) -> Array:
        """Weights between `low` and `high`. `caution` holds them near `prior`."""
        sizes = [len(errors) for errors in self._errors]
        firsts, sentence = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        features = np.array([row for rows in self._features for row in rows.values()])
        features -= (np.add.reduceat(features, firsts) / np.array(sizes)[:, None])[sentence]
        errors = np.array([error for errors in self._errors for error in errors.values()])
        weights, mean, square = start.copy(), np.zeros(len(start)), np.zeros(len(start))
        for step in range(1, STEPS + 1):
            scores = features @ weights
            shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[sentence])
            shares /= np.add.reduceat(shares, firsts)[sentence]
            regret = errors - np.add.reduceat(shares * errors, firsts)[sentence]
            gradient = (shares * regret) @ features + caution * (weights - prior)
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
            weights = np.clip(weights - 0.03 * (1 - step / STEPS) * move, low, high)
        return weights


def _ngrams(words: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter(gram for n in (1, 2, 3) for gram in zip(*(words[k:] for k in range(n)), strict=False))
