"""Trains a study's models again, and publishes those that do no worse on held-out text."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wozline.config.study import Study
from wozline.corpus.store import Corpus
from wozline.corpus.training import CheckedTurn, checked_turns
from wozline.errors import WozlineError
from wozline.operations.retraining_understanding import retrain_understanding
from wozline.translation import first_use, learned
from wozline.translation.bitext import Pair
from wozline.translation.grammar import Generator, training_pairs
from wozline.translation.material import Bitext, Languages, Material
from wozline.translation.rescoring import Example, Rescorer, rescoring_task, word_error
from wozline.translation.scores import Estimate, score
from wozline.translation.store import ModelStore, Provenance
from wozline.understanding.first_use import task_of as understanding_task

CORPUS_WEIGHT = 10  # a person's pair against one from the grammar
FEWEST_TO_TUNE, MOST_TO_TUNE = 100, 800
MOST_TESTED = 1000
ENOUGH_TESTED = 50  # with this many test turns, they alone decide
GRAMMAR_TESTED = 200
# Corrections rightly lead away from the grammar's wording, so chrF may fall on its own sentences:
# by the first many points, or by the second where people's text gains.
GRAMMAR_SLACK = (1, 5)
FEWEST_LISTS = 10  # n-best lists, in each of dev and test

TEST_CALLS, GRAMMAR = "test calls", "grammar"

Scores = dict[str, Estimate]


@dataclass(frozen=True)
class Comparison:
    held_out: str
    sentences: int
    current: Scores | None
    new: Scores | None

    @property
    def gain(self) -> float:
        return self.new["chrF"].value - self.current["chrF"].value if self.current and self.new else 0


@dataclass(frozen=True)
class Outcome:
    task: str
    published: bool
    reason: str
    comparisons: list[Comparison] = field(default_factory=list)


def retrain(study: Study, only: str | None = None, force: bool = False) -> Iterator[Outcome]:
    """`only` names one task. `force` publishes translation and understanding whatever they score."""
    material, store, corpus = Material(study), ModelStore(study.data), Corpus(study)
    tasks = {first_use.task_of(languages): languages for languages in material.learned}
    rescoring, understanding = rescoring_task(study.language), understanding_task(study.language)
    if only not in (None, *(learned_tasks := [*tasks, rescoring, understanding])):
        raise WozlineError(f'The study learns no model "{only}". It learns {", ".join(learned_tasks)}.')
    with store.drafting() as drafts:
        turns = list(checked_turns(corpus))
        for task, languages in tasks.items():
            if only in (None, task):
                yield _Lesson(material, languages, turns).retrain(store, drafts / task, force)
        if only in (None, rescoring):
            yield _retrain_rescorer(store, drafts / rescoring, study.language, turns)
        if only in (None, understanding):
            yield Outcome(understanding, *retrain_understanding(corpus, store, drafts / understanding, force))


def corpus_pairs(turns: Sequence[CheckedTurn], languages: Languages, split: str) -> list[Pair]:
    chosen = (turn for turn in turns if turn.split == split and turn.language == languages[0])
    return [(t.transcript, t.translations[languages[1]]) for t in chosen if languages[1] in t.translations]


def held_out_sets(
    turns: Sequence[CheckedTurn], bitexts: Sequence[Bitext], languages: Languages
) -> dict[str, list[Pair]]:
    """People's text that no model of the study learns from, by where it comes from."""
    sets = {TEST_CALLS: corpus_pairs(turns, languages, "test")} | {b.name: b.held_out for b in bitexts}
    return {name: _spread(pairs, MOST_TESTED) for name, pairs in sets.items() if pairs}


class _Lesson:
    """All that the model of one language pair learns from, and is tested on."""

    def __init__(self, material: Material, languages: Languages, turns: Sequence[CheckedTurn]) -> None:
        self._material, self._languages, self._task = material, languages, first_use.task_of(languages)
        self._grammar = material.grammar.grammar if material.grammar.covers(languages) else None
        self._bitexts = material.bitext(languages)
        self._train, self._dev = (corpus_pairs(turns, languages, split) for split in ("train", "dev"))
        self._held_out = held_out_sets(turns, self._bitexts, languages)
        if self._grammar:
            generator = Generator(self._grammar, *languages, seed=1)
            self._held_out[GRAMMAR] = [generator.pair() for _ in range(GRAMMAR_TESTED)]
        usable = [turn for turn in turns if turn.split != "test" and turn.language == languages[0]]
        everything = [learned.FORMAT, material.grammar.digest, self._train, self._dev, self._bitexts]
        self._provenance = Provenance(
            digest=hashlib.sha256(json.dumps(everything).encode()).hexdigest(),
            calls=tuple(sorted({turn.call for turn in usable if languages[1] in turn.translations})),
            bitext=tuple(bitext.name for bitext in self._bitexts),
            revoked=tuple(turn.call for turn in usable if languages[1] in turn.revoked),
        )

    def retrain(self, store: ModelStore, draft: Path, force: bool) -> Outcome:
        before = store.provenance(self._task)
        if before is None or before.is_withdrawn_from(self._provenance) or not _loads(store, self._task):
            store.withdraw(self._task)
            before = None
        current = store.current(self._task)
        if current is None and self._grammar:
            current = first_use.grammar_model(self._material.grammar, self._languages)
        has_text = self._train or self._dev or self._bitexts
        if (before.digest == self._provenance.digest) if before else not has_text:
            return Outcome(self._task, False, "there is nothing new to learn", self._compare(current, None))
        self._build(draft)
        comparisons = self._compare(current, draft)
        published, reason = (True, "it was forced") if force else _verdict(comparisons, current is None)
        if published:
            store.publish(self._task, draft, self._provenance)
        return Outcome(self._task, published, reason, comparisons)

    def _build(self, out: Path) -> None:
        tuning = _spread(self._dev, MOST_TO_TUNE) if len(self._dev) >= FEWEST_TO_TUNE else None
        corpora = [learned.Corpus(bitext.train, bitext.weight) for bitext in self._bitexts]
        if corrected := self._train if tuning else self._train + self._dev:
            corpora.append(learned.Corpus(corrected, CORPUS_WEIGHT))
        if self._grammar:
            corpora.append(learned.Corpus(training_pairs(self._grammar, *self._languages)))
        # Tuning on a grammar's own output would teach the model to expect nothing else.
        first_use.build(
            corpora, out, self._languages, tune=bool(tuning or not self._grammar), held_out=tuning
        )

    def _compare(self, current: Path | None, new: Path | None) -> list[Comparison]:
        translators = [learned.load(folder) if folder else None for folder in (current, new)]
        return [
            Comparison(name, len(pairs), *(_scores(one, pairs) if one else None for one in translators))
            for name, pairs in self._held_out.items()
        ]


def _verdict(comparisons: Sequence[Comparison], is_first: bool) -> tuple[bool, str]:
    if is_first:
        return True, "it is the first model"
    if not comparisons:
        return False, "there is no held-out text yet to compare it on (--force publishes it)"
    enough = [one for one in comparisons if one.held_out == TEST_CALLS and one.sentences >= ENOUGH_TESTED]
    slack = {GRAMMAR: GRAMMAR_SLACK[any(one.gain > 0 for one in comparisons if one.held_out != GRAMMAR)]}
    if worse := [one.held_out for one in enough or comparisons if one.gain < -slack.get(one.held_out, 0)]:
        return False, f"its chrF is lower on {' and '.join(worse)}"
    return True, "it is no worse"


def _retrain_rescorer(store: ModelStore, draft: Path, language: str, turns: Sequence[CheckedTurn]) -> Outcome:
    task, turns = rescoring_task(language), [t for t in turns if t.spoken and t.language == language]
    provenance = Provenance(calls=tuple(sorted({turn.call for turn in turns if turn.split != "test"})))
    if (before := store.provenance(task)) is None or before.is_withdrawn_from(provenance):
        store.withdraw(task)
    texts = [turn.transcript for turn in turns if turn.split == "train"]
    dev, test = (_examples(turns, split) for split in ("dev", "test"))
    if not texts or min(len(dev), len(test)) < FEWEST_LISTS:
        lacking = f"it needs {FEWEST_LISTS} checked turns with n-best lists in each of the dev and test calls"
        return Outcome(task, False, lacking)
    new = Rescorer.train(texts, language, dev)
    without, with_new = word_error(test, language, None), word_error(test, language, new)
    current = store.current(task)
    with_current = word_error(test, language, Rescorer.load(current)) if current else without
    published = with_new < without and with_new <= with_current
    if published:
        new.save(draft)
        store.publish(task, draft, provenance)
    elif with_current >= without:
        store.withdraw(task)
    figures = (
        f"{without:.1f} % without a model, {with_current:.1f} % so far, {with_new:.1f} % with the new one"
    )
    return Outcome(task, published, f"word error on {len(test)} test turns is {figures}")


def _examples(turns: Sequence[CheckedTurn], split: str) -> list[Example]:
    return [(turn.heard, turn.transcript) for turn in turns if turn.split == split and len(turn.heard) > 1]


def _scores(translator: learned.LearnedTranslator, pairs: Sequence[Pair]) -> Scores:
    return score([translator.translate_text(source) for source, _ in pairs], [target for _, target in pairs])


def _spread(pairs: list[Pair], most: int) -> list[Pair]:
    """At most so many, from all over the list."""
    return pairs[:: -(-len(pairs) // most)]


def _loads(store: ModelStore, task: str) -> bool:
    """A model of an older format, or a damaged one, has no score to defend."""
    try:
        return bool((folder := store.current(task)) and learned.load(folder))
    except WozlineError:
        return False
