import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wozline.translation.ngrams import NgramModel, Scorer, walk


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=6), min_size=1, max_size=8), st.integers(1, 5))
def test_probabilities_sum_to_one_in_every_context(sentences, order):
    model = NgramModel.train(sentences, order)
    scorer, symbols = Scorer.of([model.automaton]), np.arange(len(model.words) + 3, dtype=np.int32)
    for state in range(len(scorer.shorter)):
        scores = (walk(*scorer[:3], state, symbols, at, at + 1)[0] for at in range(len(symbols)))
        assert sum(map(math.exp, scores)) == pytest.approx(1, abs=1e-4)


def test_saved_model_prefers_seen_order_to_other_order_to_unknown_words(tmp_path):
    NgramModel.train([text.split() for text in ("a big room", "a small room", "a big bed")]).save(
        tmp_path / "m"
    )
    model = NgramModel.load(tmp_path / "m")
    seen, shuffled, unknown = (
        model.log_probability(t.split()) for t in ("a big room", "a room big", "a room x")
    )
    assert seen > shuffled > unknown > -math.inf
