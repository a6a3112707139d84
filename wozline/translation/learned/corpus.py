"""Turns sentence pairs into arrays of symbols, with placeholders where both sides hold the same value."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from wozline.errors import WozlineError
from wozline.translation.bitext import Pair
from wozline.translation.ngrams import RESERVED, Array
from wozline.translation.text.categories import NAME, NUMBER, Slot, find_values, is_article, looks_like_name
from wozline.translation.text.language import Language
from wozline.translation.text.style import Style
from wozline.translation.text.tokens import STOPS, is_word, sentences, spoken

LONGEST_SENTENCE = 80  # tokens; alignment takes cubic time, and learns little from longer ones
LONGEST_FRAGMENT = 6

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """A source of pairs, each of which counts `weight` times."""

    pairs: Sequence[Pair]
    weight: float = 1.0


@dataclass
class Side:
    """The sentences of one language, end to end."""

    words: list[str]
    symbols: Array
    starts: Array

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> Self:
        words = list(chain.from_iterable(texts))
        known = {word: symbol for symbol, word in enumerate(dict.fromkeys(words), len(RESERVED))}
        symbols = np.fromiter(map(known.__getitem__, words), np.int64, len(words))
        return cls([*RESERVED, *known], symbols, np.cumsum([0, *map(len, texts)]))

    @cached_property
    def sentence(self) -> Array:
        """The sentence of each position."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def among(self, words: Container[str]) -> Array:
        """Whether each position holds one of `words`."""
        found: Array = np.array([word in words for word in self.words])[self.symbols]
        return found


@dataclass
class Readings:
    """How often each source word stood for itself, and how often it was part of a value."""

    plain: Counter[str] = field(default_factory=Counter)
    proper: Counter[str] = field(default_factory=Counter)  # capitalised, yet translated: Roma, Rome
    value: Counter[str] = field(default_factory=Counter)
    name: Counter[str] = field(default_factory=Counter)
    before_name: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)  # the category and form of a value, on both sides

    def mirrored_forms(self) -> dict[tuple[str, str, str, str], str]:
        """Where the source's form settles the target's (digits for digits), it overrules a phrase's form."""
        written: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for entry, count in self.forms.items():
            *given, form = entry.split()
            written[tuple(given)][form] = count
        settled = {
            given: f for given, forms in written.items() for f in forms if forms[f] > 0.9 * forms.total()
        }
        return {
            (category, source_form, target_category, other): form
            for (category, source_form, target_category), form in settled.items()
            for (*_, other_category), other in settled.items()
            if other_category == target_category
        }


@dataclass
class Bitext:
    """The distinct pairs of a training set."""

    source: Side
    target: Side
    weights: Array
    languages: tuple[Language, Language]
    origins: Array  # for each target position, the source position of its placeholder, or -1
    style: Style
    readings: Readings
    singles: dict[int, Pair]  # the text of the pairs that occurred once, which may be held out

    @cached_property
    def fragments(self) -> Array:
        """Which pairs are entries of a dictionary, rather than sentences."""
        stopped = self.target.among(STOPS)[self.target.starts[1:] - 1]
        found: Array = ~stopped & self.style.stopped & (np.diff(self.source.starts) <= LONGEST_FRAGMENT)
        return found


class Coded(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    ties: tuple[tuple[int, int], ...]  # the positions of each placeholder


def encode(corpora: Sequence[Corpus], source: Language, target: Language) -> Bitext:
    counted = [Counter((s.strip(), t.strip()) for s, t in corpus.pairs) for corpus in corpora]
    style = Style.of([text for pairs in counted for _, text in pairs if text])
    split = [
        (index, pair, count, *tokens)
        for index, pairs in enumerate(counted)
        for pair, count in pairs.items()
        for tokens in _sentence_pairs(spoken(pair[0], source), style.split(pair[1], target))
    ]
    usable = [row for row in split if max(len(row[3]), len(row[4])) <= LONGEST_SENTENCE]
    if not usable:
        raise WozlineError(f"Training needs sentence pairs with 1 to {LONGEST_SENTENCE} words on each side.")
    if len(usable) < len(split):
        log.warning("Left out %d pairs of more than %d words", len(split) - len(usable), LONGEST_SENTENCE)

    cases = _usual_cases([row[4] for row in usable])
    readings, texts = Readings(), {}
    counts: defaultdict[Coded, list[int]] = defaultdict(lambda: [0] * len(corpora))
    for index, pair, count, tokens, translation in usable:
        if style.capitalised:
            _truecase(translation, tokens, cases)
        coded = _categorise(tokens, translation, source, target, readings)
        counts[coded][index] += count
        texts[coded] = pair
    # Generated text repeats its commonest sentences endlessly, so repeats count less and less.
    weights = [
        sum(corpora[i].weight * (1 + math.log(n)) for i, n in enumerate(c) if n) for c in counts.values()
    ]
    sources, targets = Side.of([c.source for c in counts]), Side.of([c.target for c in counts])
    origins = np.full(len(targets.symbols), -1)
    for coded, source_start, target_start in zip(counts, sources.starts, targets.starts, strict=False):
        for i, j in coded.ties:
            origins[target_start + j] = source_start + i
    whole = Counter(row[1] for row in usable)
    singles = {n: texts[c] for n, c in enumerate(counts) if sum(counts[c]) == whole[texts[c]] == 1}
    return Bitext(sources, targets, np.array(weights), (source, target), origins, style, readings, singles)


def _sentence_pairs(source: list[str], target: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    if not source or not target:
        return
    if any(stop in source[:-1] for stop in STOPS):
        sources, targets = sentences(source), sentences(target)
        if len(sources) == len(targets):
            yield from zip(sources, targets, strict=True)
            return
    yield source, target


def _openers(tokens: Sequence[str]) -> Iterator[int]:
    opens = True
    for at, token in enumerate(tokens):
        if opens and is_word(token):
            yield at
            opens = False
        elif token in STOPS:
            opens = True


def _usual_cases(texts: Sequence[Sequence[str]]) -> dict[str, str]:
    """How each word is most often written where it does not open a sentence."""
    inner = Counter(token for tokens in texts for token in tokens)
    inner.subtract(tokens[at] for tokens in texts for at in _openers(tokens) if tokens[-1] in STOPS)
    return {token.lower(): token for token, count in reversed(inner.most_common()) if count}


def _truecase(tokens: list[str], source: Sequence[str], cases: dict[str, str]) -> None:
    for at in _openers(tokens) if tokens[-1] in STOPS else ():
        token = tokens[at]
        keeps_case = token in source or token.partition("'")[0] == "I" or token[1:] != token[1:].lower()
        tokens[at] = cases.get(token.lower(), token if keeps_case else token.lower())


def _categorise(
    tokens: list[str], translation: list[str], source: Language, target: Language, readings: Readings
) -> Coded:
    words = [token.lower() for token in tokens]
    matches = _matches(words, translation, source, target)
    plain = dict(enumerate(words))
    for slot, partner in matches:
        readings.forms[f"{slot.category} {slot.form} {partner.category} {partner.form}"] += 1
        (readings.name if slot.category == NAME else readings.value).update(words[slot.start : slot.end])
        if slot.category == NAME and slot.start:
            readings.before_name[words[slot.start - 1]] += 1
        for at in range(slot.start, slot.end):
            del plain[at]
    readings.plain.update(plain.values())
    if tokens[1:] != words[1:]:
        readings.proper.update(
            w for at, w in plain.items() if tokens[at] != w and at and is_word(words[at - 1])
        )
    if not matches:
        return Coded(tuple(words), tuple(translation), ())
    coded_source, source_places = _substitute(words, {s: s.category for s, _ in matches})
    coded_target, target_places = _substitute(translation, {t: f"{t.category}:{t.form}" for _, t in matches})
    return Coded(coded_source, coded_target, tuple(sorted(zip(source_places, target_places, strict=True))))


def _matches(
    words: list[str], translation: list[str], source: Language, target: Language
) -> list[tuple[Slot, Slot]]:
    """Disjoint pairs of slots with the same value, longest first."""
    lower = [token.lower() for token in translation]
    ours = [slot for slot in find_values(words, source) if not is_article(slot, words, source)]
    theirs = find_values(lower, target) if ours else []
    same = [(s, t) for s in ours for t in theirs if s.value == t.value and s.kind == t.kind]
    # The words around "one" are singular, so it cannot stand for other numbers.
    same = [(s, t) for s, t in same if (s.category, t.category, s.value) != (NUMBER, NUMBER, "1")]
    same += _copied_names(words, translation, lower)
    chosen, used_source, used_target = [], set[int](), set[int]()
    for s, t in sorted(same, key=lambda pair: sum(slot.start - slot.end for slot in pair)):
        if used_source.isdisjoint(range(s.start, s.end)) and used_target.isdisjoint(range(t.start, t.end)):
            used_source.update(range(s.start, s.end))
            used_target.update(range(t.start, t.end))
            chosen.append((s, t))
    return chosen


def _copied_names(words: list[str], translation: list[str], lower: list[str]) -> Iterator[tuple[Slot, Slot]]:
    names = [j for j, token in enumerate(translation) if token != lower[j] and looks_like_name(token)]
    for j in names:
        for i in (i for i, word in enumerate(words) if word == lower[j]):
            length = 1
            while j + length in names and words[i + length : i + length + 1] == [lower[j + length]]:
                length += 1
            yield Slot(NAME, "", "copy", i, i + length), Slot(NAME, "", "copy", j, j + length)


def _substitute(tokens: list[str], placeholders: dict[Slot, str]) -> tuple[tuple[str, ...], list[int]]:
    """The tokens with their slots replaced, and where each placeholder stands."""
    coded = list(tokens)
    for slot in sorted(placeholders, key=lambda slot: -slot.start):
        coded[slot.start : slot.end] = [placeholders[slot]]
    shrunk = [sum(o.end - o.start - 1 for o in placeholders if o.start < s.start) for s in placeholders]
    return tuple(coded), [slot.start - by for slot, by in zip(placeholders, shrunk, strict=True)]
