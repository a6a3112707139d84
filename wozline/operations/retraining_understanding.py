"""Retrains a study's understanding on corrected labels, and publishes it if it does no worse."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from wozline.corpus.labels import checked_labels
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError
from wozline.translation.grammar import Labelled
from wozline.translation.store import ModelStore, Provenance
from wozline.understanding import first_use
from wozline.understanding.material import Material
from wozline.understanding.model import FORMAT, Model
from wozline.understanding.scores import Scores, score
from wozline.understanding.understander import Understander

MOST_TESTED = 2000
ENOUGH_TESTED = 50  # with this many test turns, they alone decide
GRAMMAR_TESTED = 500
GRAMMAR_SLACK = 3  # points. Corrections rightly lead away from the grammar's own labels.

TEST_CALLS, GRAMMAR = "test turns", "sentences of the grammar"


def retrain_understanding(corpus: Corpus, store: ModelStore, draft: Path, force: bool) -> tuple[bool, str]:
    """Whether a model was published, and why."""
    material = Material(corpus.study.folder, corpus.study.language)
    task = first_use.task_of(material.language)
    turns = [t for t in checked_labels(corpus, ("train", "dev", "test")) if t.language == material.language]
    taught = [turn for turn in turns if turn.split != "test"]
    corrected = [turn.labelled for turn in taught]
    provenance = Provenance(
        digest=hashlib.sha256(json.dumps([FORMAT, material.digest, corrected]).encode()).hexdigest(),
        calls=tuple(sorted({turn.call for turn in taught})),
    )
    before, current = store.provenance(task), _published(store, task)
    if before is None or current is None or before.is_withdrawn_from(provenance):
        store.withdraw(task)
        before = current = None
    if (before.digest == provenance.digest) if before else not corrected:
        return False, "there is nothing new to learn"
    if not material.is_labelled and len({example.intent for example in corrected}) < 2:
        return False, "it needs corrected labels of two call types or more"
    if current is None and material.is_labelled:
        current = Model.load(first_use.study_model(corpus.study.folder, material.language))
    new = first_use.build(material, corrected)
    tested = [turn.labelled for turn in turns if turn.split == "test"]
    worse, reason = _compare(current, new, tested, material) if current else (False, "it is the first model")
    if worse and not force:
        return False, reason
    new.save(draft)
    store.publish(task, draft, provenance)
    return True, f"it was forced; {reason}" if worse else reason


def _published(store: ModelStore, task: str) -> Model | None:
    """A model of an older format, or a damaged one, has no score to defend."""
    try:
        return Model.load(folder) if (folder := store.current(task)) else None
    except WozlineError:
        return None


def _compare(current: Model, new: Model, tested: list[Labelled], material: Material) -> tuple[bool, str]:
    """Whether the new model is worse, and the figures."""
    generated = material.generated(seed=1) if len(tested) < ENOUGH_TESTED else []
    sets = [(TEST_CALLS, tested, MOST_TESTED, 0), (GRAMMAR, generated, GRAMMAR_TESTED, GRAMMAR_SLACK)]
    worse, figures = False, []
    for name, examples, most, slack in sets:
        if chosen := Random(0).sample(examples, min(most, len(examples))):
            old, now = _scores(current, chosen), _scores(new, chosen)
            errors = old.concept_error_rate or 0, now.concept_error_rate or 0
            worse |= now.accuracy < old.accuracy - slack or errors[1] > errors[0] + slack
            figures.append(
                f"on {len(chosen)} {name}, accuracy goes from {old.accuracy:.1f} to {now.accuracy:.1f} % "
                f"and concept error from {errors[0]:.1f} to {errors[1]:.1f} %"
            )
    if not figures:
        return True, "there are no labelled test turns yet to compare it on (--force publishes it)"
    return worse, f"it is {'worse' if worse else 'no worse'}: {'; '.join(figures)}"


def _scores(model: Model, examples: Sequence[Labelled]) -> Scores:
    return score(examples, Understander(model).understand_examples(examples))
