import pytest
import sacrebleu

from wozline.errors import WozlineError
from wozline.translation.scores import score


def test_figures_match_a_count_and_sacrebleu():
    hypotheses, references = ["a b c d e", "x y"], ["a b c d f", "y x z"]
    found = score(hypotheses, references)
    assert found["WER"].value == pytest.approx(100 * 3 / 8)
    assert (found["precision"].value, found["recall"].value) == pytest.approx((100 * 6 / 7, 100 * 6 / 8))
    assert found["BLEU"].value == pytest.approx(sacrebleu.corpus_bleu(hypotheses, [references]).score)
    assert found["chrF"].value == pytest.approx(sacrebleu.corpus_chrf(hypotheses, [references]).score)
    assert all(estimate.low < estimate.value < estimate.high for estimate in found.values())


def test_unequal_lists_are_refused():
    with pytest.raises(WozlineError, match="1 translations for 2 references"):
        score(["a"], ["a", "b"])
