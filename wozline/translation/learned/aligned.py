"""What an alignment says of each word: where its links reach, and how well they explain it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wozline.translation.learned.alignment import Links
from wozline.translation.learned.corpus import Bitext, Side
from wozline.translation.ngrams import Array

BASE = 0x9E3779B97F4A7C15  # of the polynomial hash of a phrase


class Spans(NamedTuple):
    """Occurrences of phrase pairs, as half-open ranges of positions."""

    source_start: Array
    source_end: Array
    target_start: Array
    target_end: Array

    @classmethod
    def join(cls, parts: "list[Spans]") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, which: Array) -> "Spans":
        return Spans(*(column[which] for column in self))


def running(values: Array) -> Array:
    """Sums from which that of any range is one subtraction."""
    return np.concatenate([np.zeros(1, values.dtype), np.cumsum(values)])


class Linked:
    """One side of an aligned text. Arrays have an element for each position."""

    def __init__(self, side: Side, other: Side, own: Array, theirs: Array, weights: Array) -> None:
        size = len(side.symbols)
        self.degree = np.bincount(own, minlength=size)
        self.rank = running((self.degree > 0).astype(np.int64))  # linked words before each position
        self.low, self.high = np.full(size, len(other.symbols)), np.full(size, -1)
        np.minimum.at(self.low, own, theirs)
        np.maximum.at(self.high, own, theirs)
        self.first, self.last = side.starts[side.sentence], side.starts[side.sentence + 1]

        weight = weights[side.sentence]
        alone = np.bincount(side.symbols, weight * (self.degree == 0))
        self.alone = ((alone + 0.01) / (np.bincount(side.symbols, weight) + 2))[side.symbols]
        self.stray = running(np.where(self.degree, 0, np.log(self.alone)))

        # Koehn's lexical weights, from the counts of links.
        _, pair = np.unique(side.symbols[own] << 32 | other.symbols[theirs], return_inverse=True)
        given = np.bincount(other.symbols[theirs], weight[own])[other.symbols[theirs]]
        self.likelihood = (np.bincount(pair, weight[own])[pair] + 1e-6) / (given + 0.1)  # of each link
        linked = np.bincount(own, self.likelihood, size) / np.maximum(self.degree, 1)
        unlinked = (alone[side.symbols] + 1e-3) / (alone.sum() + 10)
        self.lexical = running(np.log(np.where(self.degree, linked, unlinked)))

        # An odd base has an inverse modulo 2^64, so a range's hash needs no loop either.
        self._sums = running(side.symbols.astype(np.uint64) * _powers(BASE, size))
        self._inverses = _powers(pow(BASE, -1, 1 << 64), size + 1)

    def hashes(self, start: Array, end: Array) -> Array:
        """The sum of each symbol times BASE to the power of its place in the range."""
        found: Array = (self._sums[end] - self._sums[start]) * self._inverses[start]
        return found


def _powers(base: int, count: int) -> Array:
    factors = np.full(count, base, np.uint64)
    factors[:1] = 1
    return np.cumprod(factors)


@dataclass
class Aligned:
    """A bitext with its links. Pairs that are held out have no weight."""

    bitext: Bitext
    links: Links
    weights: Array

    def __post_init__(self) -> None:
        source, target = self.bitext.source, self.bitext.target
        self.source = Linked(source, target, self.links.source, self.links.target, self.weights)
        self.target = Linked(target, source, self.links.target, self.links.source, self.weights)

    def pair_hashes(self, spans: Spans) -> Array:
        source = self.source.hashes(spans.source_start, spans.source_end)
        target = self.target.hashes(spans.target_start, spans.target_end)
        mixed: Array = (source ^ source >> np.uint64(31)) * np.uint64(BASE) + target
        return mixed
