"""Induces word classes, which stand in for parts of speech.

The method is the predictive exchange algorithm of Uszkoreit and Brants, run on both neighbours of a word.
"""

import numpy as np

from wozline.translation.compiled import compiled
from wozline.translation.learned.corpus import Side
from wozline.translation.ngrams import BEGIN, END, RESERVED, Array

CLASSES = 50
ROUNDS = 5


def induce_classes(side: Side, fragments: Array) -> Array:
    """The class of each word. The reserved symbols are classes of their own."""
    size, reserved = len(side.words), len(RESERVED)
    before, after = np.roll(side.symbols, 1), np.roll(side.symbols, -1)
    before[side.starts[:-1]], after[side.starts[1:] - 1] = BEGIN, END
    seen = np.concatenate([side.symbols << 32 | before, side.symbols << 32 | after + size])
    # What stands beside a dictionary entry is not known.
    seen = seen[~(np.tile(fragments[side.sentence], 2) & (np.concatenate([before, after]) <= END))]
    keys, counts = np.unique(seen, return_counts=True)
    words, neighbours = keys >> 32, keys & 0xFFFFFFFF
    order = np.argsort(-np.bincount(side.symbols, minlength=size), kind="stable")[: size - reserved]
    classes = np.zeros(size, np.int64)
    classes[order] = np.arange(len(order)) % CLASSES
    together = np.zeros((2 * size, CLASSES), np.int64)
    np.add.at(together, (neighbours, classes[words]), counts)
    counted = np.arange(len(seen) + 1)
    entropy = counted * np.log(np.maximum(counted, 1))
    starts = np.searchsorted(words, np.arange(size + 1))
    _exchange(np.tile(order, ROUNDS), starts, neighbours, counts, classes, together, together.sum(0), entropy)
    return np.concatenate([np.arange(reserved), classes[reserved:] + reserved])


@compiled
def _exchange(
    order: Array,
    starts: Array,
    neighbours: Array,
    counts: Array,
    classes: Array,
    together: Array,
    totals: Array,
    entropy: Array,
) -> None:
    """Moves each word in turn to the class that makes the text likeliest. `entropy[n]` is n log n."""
    for word in order:
        total = 0
        for at in range(starts[word], starts[word + 1]):
            together[neighbours[at], classes[word]] -= counts[at]
            total += counts[at]
        totals[classes[word]] -= total
        best = -np.inf
        for candidate in range(CLASSES):
            gain = entropy[totals[candidate]] - entropy[totals[candidate] + total]
            for at in range(starts[word], starts[word + 1]):
                count = together[neighbours[at], candidate]
                gain += entropy[count + counts[at]] - entropy[count]
            if gain > best:
                best, classes[word] = gain, candidate
        for at in range(starts[word], starts[word + 1]):
            together[neighbours[at], classes[word]] += counts[at]
        totals[classes[word]] += total
