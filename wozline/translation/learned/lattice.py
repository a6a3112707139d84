"""Reads a sentence as a lattice: each word as itself, as part of a value or name, or as a relative."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wozline.translation.learned.corpus import Readings
from wozline.translation.learned.inflections import Inflections
from wozline.translation.ngrams import RESERVED, UNKNOWN
from wozline.translation.text.categories import (
    MONTH,
    NAME,
    NUMBER,
    WEEKDAY,
    Slot,
    find_values,
    is_article,
    looks_like_name,
)
from wozline.translation.text.language import Language, unaccented
from wozline.translation.text.tokens import STOPS, is_word

QUOTES = ('"', "“", "”", "«", "»")
LONGEST_NAME = 5
GUESS = -3.0  # the score of reading an unknown word as its relative
DOUBTFUL = 0.3  # word confidence below which an unknown word may be left out
SKIP = -1  # the symbol of an edge that reads a token and gives nothing


class Edge(NamedTuple):
    start: int
    end: int
    symbol: int
    score: float = 0.0
    slot: Slot | None = None
    guessed: bool = False  # the model does not know the word


class Reader:
    def __init__(self, words: Sequence[str], readings: Readings, source: Language, target: Language) -> None:
        self.symbols = {word: symbol for symbol, word in enumerate(words) if symbol >= len(RESERVED)}
        self._readings, self._source, self._target = readings, source, target
        self._inflections = Inflections(readings.plain)

    def reworded(self, tokens: Sequence[str]) -> list[str]:
        """Known words in place of an unknown one that is made of them: portarmelo, wi-fi, they'll."""
        found: list[str] = []
        for at, token in enumerate(tokens):
            word = token.lower()
            if word in QUOTES and word not in self.symbols:
                continue
            plain = word == token or not at or tokens[at - 1] in (*STOPS, "¿", "¡")
            if word in self.symbols or not plain or find_values([word], self._source):
                found.append(token)
                continue
            matches = ((re.fullmatch(old, word), new) for old, new in self._source.rewordings)
            texts = [
                word.replace("-", ""),
                word.replace("-", " "),
                *(m.expand(new) for m, new in matches if m),
            ]
            known = (parts for parts in map(str.split, texts) if parts and set(parts) <= self.symbols.keys())
            found += next(known, [token])
        return found

    def read(self, tokens: Sequence[str], confidences: Mapping[str, float]) -> list[list[Edge]]:
        """The edges that leave each position."""
        words = [token.lower() for token in tokens]
        edges: list[list[Edge]] = [[] for _ in tokens]
        plain = [1.0] * len(tokens)
        for slot, odds in (*self._values(words), *self._names(tokens, words)):
            symbol = self.symbols.get(slot.category, UNKNOWN)
            edges[slot.start].append(Edge(slot.start, slot.end, symbol, sum(map(math.log, odds)), slot))
            if slot.end == slot.start + 1:
                plain[slot.start] = min(plain[slot.start], 1 - odds[0])
        for at, word in enumerate(words):
            score = math.log(max(plain[at], 1e-3))
            edges[at].append(Edge(at, at + 1, self.symbols.get(word, UNKNOWN), score))
            if word == "1":
                ones = (self.symbols[one] for one in self._source.numbers.one if one in self.symbols)
                edges[at] += [Edge(at, at + 1, symbol) for symbol in ones]
            if word == ",":
                edges[at].append(Edge(at, at + 1, SKIP, -1.0))
            if word not in self.symbols and is_word(word) and plain[at] > 0.1:
                if relative := self._inflections.relative(word):
                    guessed = unaccented(relative) != word  # rather than typed without its accent
                    edges[at].append(Edge(at, at + 1, self.symbols[relative], GUESS * guessed, None, guessed))
                if (confidence := confidences.get(word, 1.0)) < DOUBTFUL:
                    edges[at].append(Edge(at, at + 1, SKIP, 2 * GUESS * (1 + confidence), None, True))
        return edges

    def _values(self, words: Sequence[str]) -> Iterator[tuple[Slot, list[float]]]:
        """Each slot, with the probability that its words are meant that way."""
        readings = self._readings
        for slot in find_values(words, self._source):
            word = words[slot.start]
            if is_article(slot, words, self._source) and word in self.symbols:
                continue
            if slot.category in (MONTH, WEEKDAY) and not self._target.months:
                continue
            if slot.end > slot.start + 1:
                yield slot, [1.0]
            else:
                prior = 0.05 if slot[:2] == (NUMBER, "1") else 1
                yield (
                    slot,
                    [(readings.value[word] + prior) / (readings.value[word] + readings.plain[word] + 1)],
                )

    def _names(self, tokens: Sequence[str], words: Sequence[str]) -> Iterator[tuple[Slot, list[float]]]:
        readings = self._readings
        cased = list(tokens) != list(words)
        odds: list[float] = []
        for at, (token, word) in enumerate(zip(tokens, words, strict=True)):
            before = words[at - 1] if at else ""
            expected = readings.before_name[before] / (readings.plain[before] + 2)
            expected = max(expected, 0.9 * (before in self._source.titles), 0.6 * odds[-1] if odds else 0)
            named, plain = float(readings.name[word]), float(readings.plain[word])
            if looks_like_name(token) and any(map(is_word, words[:at])):
                named += 3 + 100 * expected
                plain = 0.1 * plain + 100 * readings.proper[word]
            elif not word.isalpha() or (cased and token == word and before not in self._source.titles):
                named = 0
            elif expected > 0.4 and not find_values([word], self._source):
                named += 1 if plain < 30 else 0
            share = named / (named + plain + 0.01)
            odds.append(share if share > 0.05 else 0.0)
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(tokens)) + 1):
                if not odds[end - 1]:
                    break
                value = " ".join(token[0].upper() + token[1:] for token in tokens[start:end])
                yield Slot(NAME, value.replace("' ", "'"), "copy", start, end), odds[start:end]
