"""A small neural model of a translation, given all the words of its source.

Phrases and n-grams see a few words at a time. This sees that a "please" at the end is owed to a word at the
start. Its one hidden layer sums the source's words and word pairs, the words so far, and the last few.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from wozline.translation.compiled import compiled
from wozline.translation.learned.corpus import Side
from wozline.translation.ngrams import BEGIN, END, Array

HIDDEN = 128
BUCKETS = 1 << 14  # inputs are hashed, so that the size of a model does not follow its vocabulary
CONTEXT = 4
COMMONEST = 300  # words that it predicts by name; of the others it predicts the class
RATE = 0.06
EPOCHS, MOST_WORDS = 12, 700_000


class Network(NamedTuple):
    labels: Array  # the output that stands for each word
    inputs: Array
    outputs: Array

    @classmethod
    def untrained(cls, made: Side, classes: Array) -> Self:
        common = np.argsort(-np.bincount(made.symbols), kind="stable")[:COMMONEST]
        labels = classes.copy()
        labels[common[common > END]] += len(classes) + common[common > END] * len(classes)
        labels = np.unique(labels, return_inverse=True)[1]
        random = np.random.default_rng(0)
        inputs = random.normal(0, 0.05, (BUCKETS, HIDDEN)).astype(np.float32)
        return cls(labels, inputs, random.normal(0, 0.05, (HIDDEN, labels.max() + 1)).astype(np.float32))

    def learn(self, given: Side, made: Side, weights: Array, effort: float) -> None:
        """Stochastic gradient descent on sentences drawn by weight, at a rate that falls to nothing."""
        words = effort * min(EPOCHS * len(made.symbols), MOST_WORDS)
        count = int(words / np.average(np.diff(made.starts), weights=weights)) + 1
        drawn = np.searchsorted(np.cumsum(weights), (np.arange(count) + 0.5) * weights.sum() / count)
        rates = RATE * effort**0.5 * (1 - np.arange(count) / count)
        for n, rate in zip(np.random.default_rng(0).permutation(drawn).tolist(), rates.tolist(), strict=True):
            source = given.symbols[given.starts[n] : given.starts[n + 1]]
            _run(*self, source, made.symbols[made.starts[n] : made.starts[n + 1]], rate)

    def log_probability(self, given: Sequence[int], made: Sequence[int]) -> float:
        return _run(*self, np.array(given, np.int64), np.array(made, np.int64), 0.0)


@compiled
def _row(kind: int, first: int, second: int) -> int:
    return ((kind * 1000003 + first) * 1000003 + second) * 0x2545F4914F6CDD1D >> 40 & BUCKETS - 1


@compiled
def _add(to: Array, values: Array, factor: float) -> None:
    for at in range(len(to)):
        to[at] += np.float32(factor) * values[at]


@compiled
def _run(labels: Array, inputs: Array, outputs: Array, given: Array, made: Array, rate: float) -> float:
    """The log probability of `made`. With a rate above zero, it also takes one step of learning."""
    share = 0.7 / np.sqrt(max(len(given), 8) / 8)
    layers = np.zeros((len(made) + 3, HIDDEN), np.float32)
    memory, hidden, errors = layers[0], layers[1], layers[2:]
    scores, total = np.zeros((1, outputs.shape[1]), np.float32)[0], 0.0
    for i in range(len(given)):
        _add(memory, inputs[_row(CONTEXT, given[i], -1)], share)
        _add(memory, inputs[_row(CONTEXT, given[i], given[i - 1] if i else BEGIN)], share)
    for j in range(len(made) + 1):
        for unit in range(HIDDEN):
            hidden[unit] = memory[unit]
        for back in range(CONTEXT):
            _add(hidden, inputs[_row(back, made[j - 1 - back] if j > back else BEGIN, -1)], 1.0)
        scores[:] = 0
        for unit in range(HIDDEN):
            if hidden[unit] > 0:
                _add(scores, outputs[unit], hidden[unit])
        label, top, mass = labels[made[j] if j < len(made) else END], -np.inf, 0.0
        for score in scores:
            top = max(top, score)
        total += scores[label] - top
        for other in range(len(scores)):
            scores[other] = np.exp(np.float32(scores[other] - top)) if scores[other] > top - 12 else 0
            mass += scores[other]
        total -= np.log(mass)
        if rate and scores[label] < 0.999 * mass:
            scores[label] -= mass
            for unit in range(HIDDEN):
                if hidden[unit] > 0:
                    error = np.float32(0)
                    for other in range(len(scores)):
                        error += scores[other] * outputs[unit, other]
                    errors[j, unit] = error / mass
                    _add(outputs[unit], scores, -0.3 * rate * hidden[unit] / mass)
            for back in range(CONTEXT):
                _add(inputs[_row(back, made[j - 1 - back] if j > back else BEGIN, -1)], errors[j], -rate)
        if j < len(made):
            _add(memory, inputs[_row(CONTEXT + 1, made[j], -1)], share)
    if rate:
        for j in range(len(made) - 1, -1, -1):
            _add(inputs[_row(CONTEXT + 1, made[j], -1)], errors[j + 1], -rate * share)
            _add(errors[j], errors[j + 1], 1.0)
        for i in range(len(given)):
            _add(inputs[_row(CONTEXT, given[i], -1)], errors[0], -rate * share)
            _add(inputs[_row(CONTEXT, given[i], given[i - 1] if i else BEGIN)], errors[0], -rate * share)
    return total
