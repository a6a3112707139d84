"""Predicts the quality of a translation from how the decoder came by it."""

import math
from collections.abc import Mapping

# A logistic regression of sentence chrF on features for each source word. It was fitted on held-out pairs,
# in and out of domain, of models trained on the hotel grammar, Tatoeba, CALLHOME and EuTrans-I.
COEFFICIENTS = {
    "loglinear": {
        "words_read": 2.98,
        "sentences": 1.72,
        "unknown": -3.02,
        "bilanguage": 0.17,
        "direct": 0.88,
        "inverse_lexical": 0.19,
        "phrases": -1.41,
        "rarity": 1.04,
    },
    "transducer": {
        "words_read": 3.19,
        "sentences": 1.19,
        "unknown": -2.93,
        "bilanguage": 0.42,
        "direct": 0.7,
    },
}


def expected_quality(engine: str, features: Mapping[str, float], length: int, unknown: int) -> float:
    """The chrF to expect against a person's translation, from 0 to 1."""
    facts = {**features, "words_read": length, "sentences": 1, "unknown": unknown}
    logit = sum(weight * facts[name] for name, weight in COEFFICIENTS[engine].items()) / length
    return (1 + math.tanh(logit / 2)) / 2
