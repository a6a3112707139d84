"""How well a model understands labelled sentences. Figures are in per cent."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from wozline.protocol.hypothesis import OTHER, Meaning
from wozline.translation.grammar import Labelled
from wozline.understanding.labelled import Span, character_spans

THRESHOLDS = tuple(step / 10 for step in range(10))


class Scores(NamedTuple):
    accuracy: float
    calibration_error: float  # the mean gap between confidence and accuracy, over ten bands of confidence
    slot_f1: float | None  # of concepts with the right name and bounds; None where no concept is labelled
    concept_error_rate: float | None  # the edit distance between sequences of concept names


class RejectionPoint(NamedTuple):
    threshold: float
    false_rejection: float  # of the turns that have a call type
    correct_classification: float | None  # of the turns that were accepted


def score(examples: Sequence[Labelled], meanings: Sequence[Meaning]) -> Scores:
    """Each meaning is that of its example's tokens, joined by spaces."""
    gaps, right = [0.0] * 10, 0
    edits = matched = wanted = given = 0
    for example, meaning in zip(examples, meanings, strict=True):
        right += (is_right := _label(meaning) == example.intent)
        gaps[min(int(10 * meaning.confidence), 9)] += meaning.confidence - is_right
        if example.tags:
            truth = character_spans(example)
            found = [Span(concept.name, concept.start, concept.end) for concept in meaning.concepts]
            edits += Levenshtein.distance([span.name for span in truth], [span.name for span in found])
            matched += len(set(truth) & set(found))
            wanted, given = wanted + len(truth), given + len(found)
    concepts = (200 * matched / (wanted + given), 100 * edits / wanted) if wanted else (None, None)
    return Scores(100 * right / len(examples), 100 * sum(map(abs, gaps)) / len(examples), *concepts)


def rejection_curve(
    examples: Sequence[Labelled], meanings: Sequence[Meaning], thresholds: Iterable[float] = THRESHOLDS
) -> list[RejectionPoint]:
    """As in Bangalore and Riccardi, "Stochastic Finite-State models for Spoken Language Machine Translation".

    A turn is rejected if it is taken for `other`, or its confidence is below the threshold.
    """
    turns = [
        (one.intent, _label(meant), meant.confidence) for one, meant in zip(examples, meanings, strict=True)
    ]
    typed, points = sum(truth != OTHER for truth, _, _ in turns), []
    for threshold in thresholds:
        accepted = [(truth, label) for truth, label, sure in turns if label != OTHER and sure >= threshold]
        lost = typed - sum(truth != OTHER for truth, _ in accepted)
        correct = 100 * sum(truth == label for truth, label in accepted) / len(accepted) if accepted else None
        points.append(RejectionPoint(threshold, 100 * lost / max(typed, 1), correct))
    return points


def _label(meaning: Meaning) -> str:
    return meaning.answer or meaning.type
