"""Call types: a linear model over a turn's features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wozline.understanding.features import WEIGHTS

Floats = NDArray[np.float32]


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


@dataclass(frozen=True)
class Classifier:
    rows: dict[str, int]  # of each feature, in `values` and `weights`
    values: Floats  # by its kind, and higher for a rare one
    weights: Floats  # a column for each label
    bias: Floats

    def scores(self, found: Sequence[str]) -> Floats:
        """The logarithms of the labels' odds. Unknown features draw them together."""
        rows = [self.rows[feature] for feature in found if feature in self.rows]
        unknown = sum(WEIGHTS[feature[0]] ** 2 for feature in found if feature not in self.rows)
        values = self.values[rows]
        scores: Floats = values @ self.weights[rows] / math.sqrt(values @ values + unknown) + self.bias
        return scores
