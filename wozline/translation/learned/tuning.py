"""Chooses feature weights that minimise the expected errors of n-best lists."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from wozline.translation.ngrams import Array

STEPS = 300
CAUTION = 20.0
FIXED = ("reading",)  # it holds the price of leaving a word untranslated, which held-out pairs may never show
SIGNED = ("words", "phrases")  # all others are evidence for a translation, and the search relies on that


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

    def optimise(self, start: dict[str, float], usual: dict[str, float]) -> dict[str, float]:
        """Adam, from the weights `start`. Where the evidence is thin, weights stay near the `usual` ones."""
        weights, prior = np.array(list(start.values())), np.array(list(usual.values()))
        low = np.array([start[name] if name in FIXED else -np.inf if name in SIGNED else 0 for name in start])
        high = np.array([start[name] if name in FIXED else np.inf for name in start])
        sizes = [len(errors) for errors in self._errors]
        firsts, sentence = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        features = np.array([row for rows in self._features for row in rows.values()])
        features -= (np.add.reduceat(features, firsts) / np.array(sizes)[:, None])[sentence]
        errors = np.array([error for errors in self._errors for error in errors.values()])
        mean, square = np.zeros(len(start)), np.zeros(len(start))
        for step in range(1, STEPS + 1):
            scores = features @ weights
            shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[sentence])
            shares /= np.add.reduceat(shares, firsts)[sentence]
            regret = errors - np.add.reduceat(shares * errors, firsts)[sentence]
            gradient = (shares * regret) @ features + CAUTION * (weights - prior)
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
            weights = np.clip(weights - 0.03 * (1 - step / STEPS) * move, low, high)
        return dict(zip(start, weights.round(4).tolist(), strict=True))


def _ngrams(words: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter(gram for n in (1, 2, 3) for gram in zip(*(words[k:] for k in range(n)), strict=False))
