"""Interpolated Kneser-Ney n-gram models, held as back-off automata."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from wozline.errors import WozlineError
from wozline.translation.compiled import compiled

Array = NDArray[Any]

UNKNOWN, BEGIN, END = 0, 1, 2
RESERVED = ("<unk>", "<s>", "</s>")
ROOM = 1.6  # slots of the hash table for each arc
ARC = np.dtype([("key", np.int64), ("score", np.float32), ("state", np.int32)])


class Automaton(NamedTuple):
    """A state is a context; state 0 is the empty one, which has an arc for every symbol."""

    keys: Array  # of each arc: state << 32 | symbol
    scores: Array  # of each arc: log probability
    targets: Array  # of each arc: the longest context that remains after it
    shorter: Array  # of each state: the state to back off to
    backoffs: Array  # of each state: log weight of backing off

    @property
    def start(self) -> int:
        return int(self.targets[BEGIN])


def estimate(symbols: Array, starts: Array, weights: Array, whole: Array, size: int, order: int) -> Automaton:
    """Text `i` is `symbols[starts[i]:starts[i + 1]]`, a whole sentence or not, of symbols below `size`."""
    lengths = np.diff(starts) + 2 * whole
    ends = np.cumsum(lengths)
    place = np.arange(lengths.sum()) - np.repeat(ends - lengths, lengths)
    text = np.full(len(place), UNKNOWN)
    text[(ends - lengths)[whole]], text[ends[whole] - 1] = BEGIN, END
    text[text == UNKNOWN] = symbols
    levels = _count(text, place, np.repeat(weights, lengths), size, order)

    # Every n-gram is a node, numbered level by level after the empty context.
    keys, lower = (np.concatenate([[0], *(level[k] for level in levels)]) for k in (0, 1))
    probability = np.full(len(keys), 1 / size)
    spare = np.zeros(len(keys))
    first = 1
    for _, _, counts, mass in levels:
        nodes = np.arange(first, first := first + len(counts))
        context = keys[nodes] >> 32
        kept = mass * (1 - _discounts(counts) / np.maximum(counts, 1))
        total = np.bincount(context, mass)[context]
        spare[context] = np.bincount(context, mass - kept)[context] / total
        probability[nodes] = kept / total + spare[context] * probability[lower[nodes]]
    is_state = spare > 0
    state = np.cumsum(is_state) - 1
    remains = np.arange(len(keys))
    for _ in levels:
        remains = np.where(is_state[remains], remains, lower[remains])
    return Automaton(
        keys=state[keys[1:] >> 32] << 32 | keys[1:] & 0xFFFFFFFF,
        scores=np.log(probability[1:]).astype(np.float32),
        targets=state[remains[1:]].astype(np.int32),
        shorter=state[lower[is_state]].astype(np.int32),
        backoffs=np.log(spare[is_state]).astype(np.float32),
    )


def _count(text: Array, place: Array, weights: Array, size: int, order: int) -> list[list[Array]]:
    """For each order: its n-grams' keys, their suffixes' nodes, their counts and weighted counts."""
    counts, mass = (np.bincount(text, w * (text != BEGIN), size) for w in (1.0, weights))
    levels = [[np.arange(size), np.zeros(size, np.int64), counts, mass]]
    node, first = text + 1, 1
    for length in range(2, order + 1):
        at = np.flatnonzero(place >= length - 1)
        keys, which = np.unique(node[at - 1] << 32 | text[at], return_inverse=True)
        lower = np.zeros(len(keys), np.int64)
        lower[which] = node[at]
        counts, mass = np.bincount(which), np.bincount(which, weights[at])
        # A shorter n-gram counts the contexts that it continues, unless it opens a sentence.
        below = levels[-1]
        continued = np.bincount(lower - first, minlength=len(below[0]))
        weighted = np.bincount(lower - first, mass / counts, len(below[0]))
        below[2:] = np.where(continued, continued, below[2]), np.where(continued, weighted, below[3])
        first += len(below[0])
        node[at] = first + which
        levels.append([keys, lower, counts, mass])
    return levels


def _discounts(counts: Array) -> Array:
    """Chen and Goodman's three discounts, kept sane on generated text, which has few rare events."""
    capped = np.minimum(counts, 5).astype(np.int64)
    seen = np.bincount(capped, minlength=5)[1:5] + 1.0
    count = np.arange(1, 4)
    found = count - (count + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
    discounts: Array = np.concatenate([[0], np.clip(found, 0.5, count - 0.1)])[np.minimum(capped, 3)]
    return discounts


class Scorer(NamedTuple):
    """Several automata in one hash table, as the compiled code reads them."""

    arcs: Array
    shorter: Array
    backoffs: Array
    roots: Array
    starts: Array

    @classmethod
    def of(cls, automata: Sequence[Automaton]) -> Self:
        roots = np.cumsum([0, *(len(automaton.shorter) for automaton in automata[:-1])])
        placed = list(zip(automata, roots.tolist(), strict=True))
        arcs = np.zeros(int(ROOM * sum(len(automaton.keys) for automaton in automata)), ARC)
        arcs["key"] = -1
        for automaton, root in placed:
            _insert(arcs, automaton.keys + (root << 32), automaton.scores, automaton.targets + root)
        shorter = np.concatenate([automaton.shorter + root for automaton, root in placed])
        backoffs = np.concatenate([automaton.backoffs for automaton in automata])
        return cls(arcs, shorter, backoffs, roots, roots + [automaton.start for automaton in automata])

    def log_probability(self, automaton: int, symbols: Sequence[int]) -> float:
        text = np.array([*symbols, END], np.int32)
        return walk(self.arcs, self.shorter, self.backoffs, self.starts[automaton], text, 0, len(text))[0]


@compiled
def _insert(arcs: Array, keys: Array, scores: Array, targets: Array) -> None:
    for arc in range(len(keys)):
        slot = _slot(keys[arc], len(arcs))
        while arcs[slot]["key"] >= 0:
            slot = slot + 1 if slot + 1 < len(arcs) else 0
        arcs[slot]["key"], arcs[slot]["score"], arcs[slot]["state"] = keys[arc], scores[arc], targets[arc]


# Numba dates a cached function by its own file alone: after changing these two, touch learned/search.py.
@compiled
def _slot(key: int, slots: int) -> int:
    return ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 33 & 0x7FFFFFFF) * slots >> 31


@compiled
def walk(
    arcs: Array, shorter: Array, backoffs: Array, state: int, symbols: Array, begin: int, end: int
) -> tuple[float, int]:
    """The log probability of `symbols[begin:end]` after `state`, and the state that they lead to."""
    score = 0.0
    while begin < end:
        key = state << 32 | symbols[begin]
        slot = _slot(key, len(arcs))
        while arcs[slot]["key"] != key and arcs[slot]["key"] >= 0:
            slot = slot + 1 if slot + 1 < len(arcs) else 0
        if arcs[slot]["key"] == key:
            score += arcs[slot]["score"]
            state = arcs[slot]["state"]
            begin += 1
        elif shorter[state] == state:  # a symbol that the automaton does not have
            return -np.inf, state
        else:
            score += backoffs[state]
            state = shorter[state]
    return score, state


@dataclass
class NgramModel:
    """A model of sentences, with an open vocabulary."""

    words: Sequence[str]
    automaton: Automaton

    def __post_init__(self) -> None:
        self._symbols = {word: symbol for symbol, word in enumerate(self.words, len(RESERVED))}
        self._scorer = Scorer.of([self.automaton])

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], order: int = 3) -> Self:
        known: dict[str, int] = {}
        coded = [[known.setdefault(word, len(known) + len(RESERVED)) for word in s] for s in sentences]
        if not coded or order < 1:
            raise WozlineError("An n-gram model needs at least one sentence, and an order of 1 or more.")
        symbols = np.array([symbol for sentence in coded for symbol in sentence], np.int64)
        starts = np.cumsum([0, *map(len, coded)])
        size = len(known) + len(RESERVED)
        return cls(
            list(known),
            estimate(symbols, starts, np.ones(len(coded)), np.ones(len(coded), bool), size, order),
        )

    def log_probability(self, words: Sequence[str]) -> float:
        """The natural logarithm of the probability of a sentence, its end included."""
        return self._scorer.log_probability(0, [self._symbols.get(word, UNKNOWN) for word in words])

    def save(self, path: Path) -> None:
        path.write_bytes(safetensors.numpy.save(self.automaton._asdict(), {"words": json.dumps(self.words)}))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safetensors.safe_open(path, "numpy") as file:
                automaton = Automaton(*map(file.get_tensor, Automaton._fields))
                return cls(json.loads(file.metadata()["words"]), automaton)
        except safetensors.SafetensorError as error:
            raise WozlineError(f"{path} is not an n-gram model: {error}") from error
