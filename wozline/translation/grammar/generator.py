"""Draws sentence pairs and labelled sentences from a grammar."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from typing import NamedTuple

from wozline.errors import WozlineError
from wozline.translation.grammar.inflection import Word
from wozline.translation.grammar.scheme import MOST_RULES_A_SENTENCE, START, Grammar, Rule, Side
from wozline.translation.grammar.wording import (
    CONCEPT_END,
    CONCEPT_START,
    MARKED,
    SOURCE,
    TARGET,
    Node,
    Wording,
    write,
)

# Twice the largest mean size, so that at least half of all draws stay within it.
DEEPEST = 2 * MOST_RULES_A_SENTENCE
MOST_UNLABELLED_DRAWS = 10_000
TOKEN = re.compile(r"\d+(?:[:.,]\d+)+|\w+(?:-\w+)*['’]?|\S")


class Labelled(NamedTuple):
    intent: str
    tokens: list[str]
    tags: list[str]


class Entry(NamedTuple):
    """A rule with one wording of the source language."""

    wordings: list[Wording]
    children: "list[Category]"
    rule: Rule


@dataclass(slots=True, eq=False)
class Category:
    entries: list[Entry] = field(default_factory=list)
    cumulative_weights: list[float] = field(default_factory=list)


class _TooDeepError(Exception):
    pass


class Generator:
    """A grammar made ready for one language pair. The same seed gives the same sentences."""

    def __init__(self, grammar: Grammar, source: str, target: str | None, seed: int = 0) -> None:
        """Labelled sentences need no target."""
        rules, target = grammar.rules_for(source, target), target or source
        self.random = Random(seed)
        self.categories = {name: Category() for name in rules}
        self._start = self.categories.get(f"{START}_{source.upper()}", self.categories[START])
        self._spellings = grammar.spellings[source], grammar.spellings[target]
        self._paradigms = grammar.paradigms
        self._look_ups: dict[tuple[str | None, str], Callable[[str], Word]] = {
            key: cache(partial(Word, paradigm=paradigm)) for key, paradigm in grammar.paradigms.items()
        }
        # A rule may stand in several categories.
        entries = cache(lambda rule: list(self._entries(rule, source, target)))
        for name, written in rules.items():
            category, total = self.categories[name], 0.0
            for rule in written:
                for entry in entries(rule):
                    total += rule.weight / len(rule.sides[source])
                    category.entries.append(entry)
                    category.cumulative_weights.append(total)
            category.cumulative_weights = [weight / total for weight in category.cumulative_weights]

    def _entries(self, rule: Rule, source: str, target: str) -> Iterator[Entry]:
        children = [self.categories[name] for name in rule.children.values()]
        plain = self._wording(rule, rule.sides[target][0], target)
        for side in rule.sides[source]:
            spoken = marked = self._wording(rule, side, source)
            if rule.section.concept or any(reference.concept for reference in side.references):
                marked = self._wording(rule, side, source, marked=True)
            yield Entry([spoken, plain, marked], children, rule)

    def _wording(self, rule: Rule, side: Side, language: str, marked: bool = False) -> Wording:
        key = (rule.section.paradigm or "", language)
        head_is_last = key in self._paradigms and self._paradigms[key].head_is_last
        return Wording(rule, side, self._look_ups.get(key), head_is_last, marked)

    def pair(self) -> tuple[str, str]:
        return self.texts(self.derive(self._start))

    def labelled(self, category: str | None = None) -> Labelled:
        """A source sentence with its call type and concepts. Sentences with no call type are passed over."""
        for _ in range(MOST_UNLABELLED_DRAWS):
            node = self.derive(self.categories[category] if category else self._start)
            if intent := _intent(node):
                return Labelled(intent, *self._tag(write(node, MARKED)))
        raise WozlineError("The grammar's sentences carry no call type. Add intent=NAME to a heading.")

    def texts(self, node: Node) -> tuple[str, str]:
        source, target = self._spellings
        return source.finish(write(node, SOURCE)), target.finish(write(node, TARGET))

    def derive(self, category: Category) -> Node:
        while True:
            try:
                return self._derive(category, DEEPEST)
            except _TooDeepError:
                continue

    def _derive(self, category: Category, room: int) -> Node:
        wordings, below, rule = category.entries[bisect(category.cumulative_weights, self.random.random())]
        if not below:
            return wordings, (), rule
        if not room:
            raise _TooDeepError
        return wordings, [self._derive(child, room - 1) for child in below], rule

    def _tag(self, marked: str) -> tuple[list[str], list[str]]:
        words: list[str] = []
        spans: list[tuple[int, str] | None] = []
        opened: list[tuple[int, str]] = []
        for at, word in enumerate(marked.split()):
            if word.startswith(CONCEPT_START):
                opened.append((at, word[1:]))
            elif word == CONCEPT_END:
                opened.pop()
            else:
                words.append(word)
                spans.append(opened[0] if opened else None)

        tokens: list[str] = []
        tags: list[str] = []
        previous = None
        for word, span in zip(self._spellings[SOURCE].contract(words), spans, strict=True):
            for token in TOKEN.findall(word):
                tokens.append(token)
                tags.append(f"{'I' if span == previous else 'B'}-{span[1]}" if span else "O")
                previous = span
        return tokens, tags


def _intent(node: Node) -> str | None:
    """The outermost call type; among neighbours the last, since people come to the point last."""
    _, children, rule = node
    return rule.section.intent or next(filter(None, map(_intent, reversed(children))), None)
