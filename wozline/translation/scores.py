"""Measures of translations against references, each with its bootstrap interval."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from wozline.errors import WozlineError

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A figure in percent, and its 95 % interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"


def score(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, Estimate]:
    """WER, BLEU, chrF, and precision and recall of the bag of words. Words are split on white space."""
    if len(hypotheses) != len(references):
        raise WozlineError(f"There are {len(hypotheses)} translations for {len(references)} references.")
    if not any(reference.strip() for reference in references):
        raise WozlineError("There is no reference text to score against.")
    words = [(h.split(), r.split()) for h, r in zip(hypotheses, references, strict=True)]
    shared = [((Counter(h) & Counter(r)).total(), len(h), len(r)) for h, r in words]
    return {
        "WER": _bootstrap([(Levenshtein.distance(h, r), len(r)) for h, r in words], _percent),
        "BLEU": _sacrebleu(BLEU(force=True), hypotheses, references),
        "chrF": _sacrebleu(CHRF(), hypotheses, references),
        "precision": _bootstrap([(both, said) for both, said, _ in shared], _percent),
        "recall": _bootstrap([(both, wanted) for both, _, wanted in shared], _percent),
    }


def _percent(totals: list[int]) -> float:
    return 100 * totals[0] / max(totals[1], 1)


def _sacrebleu(metric: Any, hypotheses: Sequence[str], references: Sequence[str]) -> Estimate:
    # The public interface would tokenise every sentence again for each resample.
    counts = metric._extract_corpus_statistics(hypotheses, [references])
    return _bootstrap(counts, lambda totals: float(metric._compute_score_from_stats(totals).score))


def _bootstrap(counts: Sequence[Sequence[int]], measure: Callable[[list[int]], float]) -> Estimate:
    rows, random = np.array(counts), np.random.default_rng(0)
    draws = (
        np.bincount(random.integers(len(rows), size=len(rows)), None, len(rows)) for _ in range(RESAMPLES)
    )
    low, high = np.percentile([measure((draw @ rows).tolist()) for draw in draws], [2.5, 97.5])
    return Estimate(measure(rows.sum(axis=0).tolist()), float(low), float(high))
