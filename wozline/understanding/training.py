"""Trains a model from labelled sentences, and calibrates its confidence on some that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from wozline.errors import WozlineError
from wozline.translation.grammar import Labelled
from wozline.understanding.classifier import LETTER_WEIGHT, LETTERS, Classifier, features, softmax
from wozline.understanding.concepts import Concepts
from wozline.understanding.model import Manifest, Model
from wozline.understanding.tagger import train_tagger
from wozline.understanding.words import resplit, unmarked

COST = 0.5
ONE_UNMARKED_IN = 4
ONE_HELD_OUT_IN = 4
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
    if len(labels) < 2:
        raise WozlineError(f"Training needs sentences of two call types or more, and has {len(labels)}.")
    found = [features(example.tokens, language) for example in both]
    truths = [labels.index(example.intent) for example in both]
    sharpness = _sharpness(found, truths, _held_out(truths, len(real) or len(both)))
    manifest = Manifest(language=language, labels=labels, answers=answers, concepts=concepts or Concepts())
    return Model(manifest, _fit(found, truths, sharpness), train_tagger(both, manifest.concepts, language))


def _prepared(examples: Sequence[Labelled], language: str) -> list[Labelled]:
    distinct = list({(one.intent, *one.tokens, *one.tags): one for one in examples}.values())
    Random(0).shuffle(distinct)
    split = (resplit(example, language) for example in distinct)
    varied = (one if (at + 1) % ONE_UNMARKED_IN else unmarked(one) for at, one in enumerate(split))
    return [example for example in varied if example.tokens]


def _held_out(truths: Sequence[int], candidates: int) -> list[int]:
    """Each label keeps most of its sentences."""
    seen, aside = Counter[int](), []
    for at, truth in enumerate(truths[:candidates]):
        seen[truth] += 1
        if seen[truth] % ONE_HELD_OUT_IN == 0:
            aside.append(at)
    return aside[:MOST_HELD_OUT]


def _sharpness(found: Sequence[list[str]], truths: Sequence[int], aside: list[int]) -> float:
    """Temperature scaling: the factor on the margins that makes the held-out labels most likely."""
    if len(aside) < FEWEST_HELD_OUT:
        return USUAL_SHARPNESS
    kept = sorted(set(range(len(found))) - set(aside))
    trial = _fit([found[at] for at in kept], [truths[at] for at in kept], 1.0)
    margins = np.array([trial.scores(found[at]) for at in aside])
    right = np.arange(len(aside)), [truths[at] for at in aside]
    return float(max(SHARPNESSES, key=lambda factor: np.log(softmax(factor * margins)[right] + 1e-9).sum()))


def _fit(found: Sequence[list[str]], truths: Sequence[int], sharpness: float) -> Classifier:
    counter = CountVectorizer(analyzer=list)
    present = counter.fit_transform(found)
    names = counter.get_feature_names_out().tolist()
    rarity = 1 + np.log((1 + len(found)) / (1 + np.bincount(present.indices)))
    rarity *= [LETTER_WEIGHT if name.startswith(LETTERS) else 1 for name in names]
    svm = LinearSVC(C=COST, dual=True, tol=0.05, random_state=0)
    svm.fit(normalize(present.multiply(rarity).tocsr()), truths)
    weights, bias = svm.coef_, svm.intercept_
    if len(bias) == 1:  # two labels share one margin
        weights, bias = np.vstack([-weights, weights]), np.hstack([-bias, bias])
    arrays = (rarity, sharpness * weights.T, sharpness * bias)
    rows = {name: row for row, name in enumerate(names)}
    return Classifier(rows, *(np.ascontiguousarray(array, np.float32) for array in arrays))
