"""Word alignment: IBM model 1, then hidden Markov models, in both directions and trained to agree.

Agreement follows Liang, Taskar and Klein, "Alignment by Agreement".
"""

from typing import NamedTuple

import numpy as np

from wozline.translation.compiled import compiled
from wozline.translation.learned.corpus import LONGEST_SENTENCE, Bitext, Side
from wozline.translation.ngrams import Array

MODEL_1_ROUNDS = 4
EMPTY_WORD = 0.15  # the prior of a word that translates nothing
JUMPS = np.arange(-LONGEST_SENTENCE - 1, LONGEST_SENTENCE + 1)
SURE, LIKELY = 0.3, 0.2


class Schedule(NamedTuple):
    rounds: int  # of the Markov models
    agreement: float  # the power of the product of the two directions' posteriors
    any_jump: float  # added to the probability of every jump
    jump_back: float  # multiplies that of a jump back


FREE = Schedule(rounds=4, agreement=1.0, any_jump=0.1, jump_back=1.0)
# A transducer cannot go back, and learns more from a link in order than from the true one.
IN_ORDER = Schedule(rounds=10, agreement=0.5, any_jump=1e-5, jump_back=1e-6)


class Links(NamedTuple):
    """Aligned positions of the two sides."""

    source: Array
    target: Array


class _Direction:
    """Generates the words of `made` from those of `given`. A cell is a pair of positions in one sentence."""

    def __init__(self, given: Side, made: Side, made_at: Array, given_words: Array, weights: Array) -> None:
        self.given, self.made, self.made_at, self.given_words = given, made, made_at, given_words
        self.weights = weights[made.sentence]
        self.lexicon = np.ones(len(given_words))
        self.empty = np.ones(len(made.words))
        self.jumps = 0.6 ** np.abs(JUMPS)

    def expect(self, pairs: Array, markov: Schedule | None, transposed: bool) -> Array:
        """The probability that each cell is a link."""
        cells, empty = self.lexicon[pairs], self.empty[self.made.symbols]
        if markov:
            jumps = self.jumps * np.where(JUMPS < 0, markov.jump_back, 1)
            jumps = _forward_backward(cells, empty, self.given.starts, self.made.starts, jumps, transposed)
            self.jumps = jumps / jumps.sum() + markov.any_jump
        else:
            cells /= (np.bincount(self.made_at, cells) + empty)[self.made_at]
        unlinked = np.maximum(1 - np.bincount(self.made_at, cells), 1e-9) * self.weights
        self.empty = np.bincount(self.made.symbols, unlinked) / unlinked.sum()
        return cells

    def maximise(self, counts: Array) -> None:
        # The added mass keeps a rare word from collecting whatever its sentences leave unexplained.
        self.lexicon = counts / (np.bincount(self.given_words, counts)[self.given_words] + 0.5) + 1e-12


def align(bitext: Bitext, schedule: Schedule) -> Links:
    source, target = bitext.source, bitext.target
    widths = np.diff(target.starts)[source.sentence]
    rows = np.repeat(np.arange(len(widths), dtype=np.int32), widths)
    columns = ranges(target.starts[source.sentence], widths).astype(np.int32)
    keys, pairs = np.unique(source.symbols[rows] << 32 | target.symbols[columns], return_inverse=True)
    forward = _Direction(source, target, columns, keys >> 32, bitext.weights)
    backward = _Direction(target, source, rows, keys & 0xFFFFFFFF, bitext.weights)
    weights = bitext.weights[source.sentence][rows]
    for markov in [None] * MODEL_1_ROUNDS + [schedule] * schedule.rounds:
        there, back = forward.expect(pairs, markov, False), backward.expect(pairs, markov, True)
        counts = np.bincount(pairs, (there * back) ** schedule.agreement * weights)
        forward.maximise(counts)
        backward.maximise(counts)
    return _symmetrise(bitext, rows, columns, there, back)


def _symmetrise(bitext: Bitext, rows: Array, columns: Array, there: Array, back: Array) -> Links:
    """The links that both directions find, grown by those of either one that reach a word with none."""
    source, target, origins = bitext.source, bitext.target, bitext.origins
    # A placeholder is linked with its partner, and with nothing else.
    free = (origins[columns] < 0) & ~np.isin(np.arange(len(source.symbols)), origins)[rows]
    linked = (free & (np.minimum(there, back) > SURE)) | (origins[columns] == rows)
    # A single word, as in a dictionary, is translated by the whole of the other side.
    linked |= free & (np.minimum(np.diff(source.starts), np.diff(target.starts)) == 1)[source.sentence][rows]
    likely = np.flatnonzero(free & ~linked & (np.maximum(there, back) > LIKELY))
    i, j, width = rows[likely], columns[likely], len(target.symbols) + 2
    for final in (False, False, False, True):
        links = rows[linked].astype(np.int64) * width + columns[linked]
        new_source = np.bincount(rows[linked], minlength=len(source.symbols))[i] == 0
        new_target = np.bincount(columns[linked], minlength=len(target.symbols))[j] == 0
        around = (i.astype(np.int64) * width + j + di * width + dj for di in (-1, 0, 1) for dj in (-1, 0, 1))
        beside = np.any([contains(links, cell) for cell in around], axis=0)
        linked[likely] |= new_source & new_target if final else beside & (new_source | new_target)
    return Links(rows[linked].astype(np.int64), columns[linked].astype(np.int64))


def ranges(starts: Array, lengths: Array) -> Array:
    """Many ranges of integers, end to end."""
    joined: Array = np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return joined


def contains(ordered: Array, values: Array) -> Array:
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Array = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


@compiled
def _forward_backward(
    cells: Array, empty: Array, given_starts: Array, made_starts: Array, jumps: Array, transposed: bool
) -> Array:
    """Replaces each cell's word probability by its posterior, and returns the expected count of each jump.

    A state is the last linked position, counted from 1, and 0 before any link.
    """
    size = LONGEST_SENTENCE + 1
    counts = np.zeros(2 * size)
    move, alpha, beta = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    scale, corner = np.zeros(size), 0
    for sentence in range(len(given_starts) - 1):
        given = given_starts[sentence + 1] - given_starts[sentence]
        first, made = made_starts[sentence], made_starts[sentence + 1] - made_starts[sentence]
        along, across = (1, given) if transposed else (made, 1)
        for k in range(given + 1):
            total = 0.0
            for i in range(given):
                total += jumps[size + i + 1 - k]
            for i in range(given):
                move[i, k] = (1 - EMPTY_WORD) * jumps[size + i + 1 - k] / total
            alpha[0, k], beta[made, k] = k == 0, 1.0
        for j in range(made):
            total = 0.0
            for i in range(given + 1):
                reach = 0.0
                for k in range(given + 1 if i else 0):
                    reach += alpha[j, k] * move[i - 1, k]
                word = cells[corner + (i - 1) * along + j * across] if i else 0.0
                alpha[j + 1, i] = reach * word + alpha[j, i] * EMPTY_WORD * empty[first + j]
                total += alpha[j + 1, i]
            scale[j] = 1 / total
            for i in range(given + 1):
                alpha[j + 1, i] *= scale[j]
        for j in range(made - 1, -1, -1):
            for k in range(given + 1):
                beta[j, k] = beta[j + 1, k] * EMPTY_WORD * empty[first + j] * scale[j]
            for i in range(given):
                cell = corner + i * along + j * across
                ahead, posterior = cells[cell] * beta[j + 1, i + 1] * scale[j], 0.0
                for k in range(given + 1):
                    step = move[i, k] * ahead
                    beta[j, k] += step
                    counts[size + i + 1 - k] += alpha[j, k] * step
                    posterior += alpha[j, k] * step
                cells[cell] = posterior
        corner += given * made
    return counts
