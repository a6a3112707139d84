"""Guesses whether a sentence with no punctuation is a question, by logistic regression on its words."""

from collections.abc import Sequence

import numpy as np

from wozline.translation.learned.corpus import LONGEST_FRAGMENT, Side
from wozline.translation.ngrams import BEGIN, Array
from wozline.translation.text.tokens import MARKS, STOPS

BUCKETS = 1 << 16
ROUNDS = 40


def _features(symbols: Array, before: Array) -> Array:
    """Each word, alone and with the word before it."""
    return np.concatenate([symbols * 40503 % BUCKETS, (symbols * 9973 + before * 1000003 + 1) % BUCKETS])


def learn_questions(side: Side) -> Array:
    """The weight of each feature. There are none if the corpus does not end its sentences with stops."""
    stopped, asked = (side.among(marks)[side.starts[1:] - 1] for marks in (STOPS, ["?"]))
    sentences = np.diff(side.starts) > LONGEST_FRAGMENT
    if 2 * (stopped & sentences).sum() < sentences.sum() or not stopped.any():
        return np.zeros(0, np.float32)
    words = ~side.among(list(MARKS)) & stopped[side.sentence]
    symbols, sentence = side.symbols[words], side.sentence[words]
    features = _features(symbols, np.where(np.diff(sentence, prepend=-1), BEGIN, np.roll(symbols, 1)))
    sentence = np.tile(sentence, 2)
    weights, squares = np.zeros(BUCKETS), np.full(BUCKETS, 10.0)
    for _ in range(ROUNDS):
        margins = np.bincount(sentence, weights[features], len(asked))
        errors = (1 + np.tanh(margins / 2)) / 2 - asked
        gradient = np.bincount(features, errors[sentence], BUCKETS) + weights
        squares += gradient**2
        weights -= 0.5 * gradient / np.sqrt(squares)
    return weights.astype(np.float32)


def is_question(weights: Array, symbols: Sequence[int]) -> bool:
    return bool(weights[_features(np.array(symbols), np.array([BEGIN, *symbols[:-1]]))].sum() > 0)
