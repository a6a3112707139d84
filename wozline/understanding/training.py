"""Trains a model from labelled sentences, and calibrates its confidence on some that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from wozline.errors import WozlineError
from wozline.translation.grammar import Labelled
from wozline.understanding.classifier import Classifier, softmax
from wozline.understanding.concepts import Concepts
from wozline.understanding.features import LISTED, WEIGHTS, Features
from wozline.understanding.labelled import spans_of
from wozline.understanding.model import Manifest, Model
from wozline.understanding.tagger import train_tagger
from wozline.understanding.words import resplit, unmarked

Indices = NDArray[np.int64]

MOST_LABELS = 200
COST = 1.5
GENERATED_WEIGHT = 1 / 3  # against a sentence that someone said or wrote
ONE_UNMARKED_IN = 4
ONE_HELD_OUT_IN = 5
FEWEST_HELD_OUT, MOST_HELD_OUT = 30, 1000
USUAL_SHARPNESS = 4.0  # where there are too few sentences to find it
SHARPNESSES = np.geomspace(0.5, 12, 60, dtype=np.float32)


def train(
    examples: Sequence[Labelled],
    language: str,
    *,
    generated: Sequence[Labelled] = (),
    concepts: Concepts | None = None,
    answers: Sequence[str] = (),
) -> Model:
    """`generated` sentences are too like each other to calibrate on, unless there are no others."""
    real, made = _prepared(examples, language), _prepared(generated, language)
    both = real + made
    labels = sorted({example.intent for example in both})
    if not labels:
        raise WozlineError("There are no words to learn from.")
    names = {span.name for example in both for span in spans_of(example.tags)}
    for what, count in (("call types", len(labels)), ("concepts", len(names))):
        if count > MOST_LABELS:
            raise WozlineError(
                f"The sentences have {count:,} {what}, and a model takes {MOST_LABELS} at most."
            )
    manifest = Manifest(language=language, labels=labels, answers=answers, concepts=concepts or Concepts())
    lessons = _Lessons(
        both,
        Features(manifest.concepts.alike, language),
        np.searchsorted(labels, [example.intent for example in both]),
        np.repeat([1, GENERATED_WEIGHT], [len(real), len(made)]),
    )
    classifier = lessons.fit(np.arange(len(both)), lessons.sharpness(len(real) or len(both)))
    return Model(manifest, classifier, train_tagger(both, manifest.concepts, language))


def _prepared(examples: Sequence[Labelled], language: str) -> list[Labelled]:
    distinct = list({(one.intent, *one.tokens, *one.tags): one for one in examples}.values())
    Random(0).shuffle(distinct)
    split = (resplit(example, language) for example in distinct)
    varied = (one if (at + 1) % ONE_UNMARKED_IN else unmarked(one) for at, one in enumerate(split))
    return [example for example in varied if example.tokens]


class _Lessons:
    """The features of all sentences, counted once for the trial fit and the final one."""

    def __init__(
        self, examples: Sequence[Labelled], features: Features, truths: Indices, weights: NDArray[np.float64]
    ) -> None:
        self._examples, self._features, self._truths, self._weights = examples, features, truths, weights
        counter = CountVectorizer(analyzer=features.of, dtype=np.float32)
        self._present = counter.fit_transform(example.tokens for example in examples)
        self._names = counter.get_feature_names_out()
        self._kinds = np.array([WEIGHTS[name[0]] for name in self._names])
        self._listed = np.array([name[0] in LISTED for name in self._names])

    def fit(self, chosen: Indices, sharpness: float) -> Classifier:
        present = self._present[chosen]
        uses = np.bincount(present.indices, minlength=len(self._names))
        rarity = 1 - np.log1p(uses) / (1 + np.log1p(len(chosen)))
        values = self._kinds * np.where(self._listed, 1, rarity)
        weights, bias = np.zeros((1, len(values))), np.zeros(1)  # a lone label is always right
        if self._truths.any():
            svm = LinearSVC(C=COST, dual=True, tol=0.1, random_state=0)
            svm.fit(normalize(present.multiply(values).tocsr()), self._truths[chosen], self._weights[chosen])
            weights, bias = svm.coef_, svm.intercept_
        if self._truths.max() == 1:  # two labels share one margin
            weights, bias = np.vstack([-weights, weights]), np.hstack([-bias, bias])
        arrays = (values, sharpness * weights.T, sharpness * bias)
        rows = {name: row for row, name in enumerate(self._names)}
        return Classifier(rows, *(np.ascontiguousarray(array, np.float32) for array in arrays))

    def sharpness(self, candidates: int) -> float:
        """Temperature scaling: the factor on the margins that makes held-out labels most likely."""
        aside = self._held_out(candidates)
        if len(aside) < FEWEST_HELD_OUT:
            return USUAL_SHARPNESS
        trial = self.fit(np.setdiff1d(np.arange(len(self._examples)), aside), 1.0)
        margins = np.array([trial.scores(self._features.of(self._examples[at].tokens)) for at in aside])
        right = np.arange(len(aside)), self._truths[aside]
        likelihoods = [np.log(softmax(factor * margins)[right] + 1e-9).sum() for factor in SHARPNESSES]
        return float(SHARPNESSES[np.argmax(likelihoods)])

    def _held_out(self, candidates: int) -> list[int]:
        """From the first sentences. Each label keeps most of its own."""
        seen, aside = Counter[int](), []
        for at, truth in enumerate(self._truths[:candidates].tolist()):
            seen[truth] += 1
            if seen[truth] % ONE_HELD_OUT_IN == 0:
                aside.append(at)
        return aside[:MOST_HELD_OUT]
