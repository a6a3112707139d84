"""The beam search that both engines share. It builds the translation from left to right, a phrase at a time.

A stack holds the hypotheses that cover one number of source words. Two hypotheses merge only if they say
the same, so the last stack is an n-best list of distinct translations.
"""

from typing import NamedTuple

import numpy as np

from wozline.translation.compiled import compiled
from wozline.translation.ngrams import END, Array, Scorer, walk

LONGEST_INPUT = 48  # tokens; coverage is the bits of one integer
MONOTONE, SWAP, FORWARD, BACK = range(4)
JUMP_FORWARD, JUMP_BACK = END + 1, END + 2  # symbols of the bilanguage

# The features that depend on what came before. The first ones are the n-gram models.
SEARCH_FEATURES = (
    "bilanguage",
    "language",
    "classes",
    "distance",
    "jumps",
    "orientation",
    "next_orientation",
)
BILANGUAGE, LANGUAGE, CLASSES, DISTANCE, JUMPS, ORIENTATION, NEXT_ORIENTATION = range(len(SEARCH_FEATURES))
FEATURES = len(SEARCH_FEATURES)
MOST_ALIKE = 4  # hypotheses in a stack that differ only in what no model remembers

OPTION = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("score", np.float64),
        ("ranges", np.int64, (3, 2)),  # of symbols, for each n-gram model
        ("orientations", np.float64, (2, 4)),
        ("inside", np.int64, 2),
    ],
    align=True,
)
HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("promise", np.float64),  # the score, and an estimate for the words that remain
        ("covered", np.int64),
        ("said", np.int64),  # hash of the translation so far
        ("memory", np.int64),  # hash of all that the rest of the path depends on
        ("option", np.int64),
        ("parent", np.int64),
        ("states", np.int64, 3),
        ("features", np.float64, FEATURES),
    ]
)


class Limits(NamedTuple):
    beam: int
    margin: float  # below the best promise of a stack
    reach: int  # how far the search may run ahead of a word that it left behind
    stop_last: bool  # the last word is a stop, and ends the translation too


def search(
    options: Array, length: int, symbols: Array, scorer: Scorer, weights: Array, limits: Limits
) -> tuple[Array, Array]:
    """The paths, as rows of option indices padded with -1, and their search features. Best first.

    Options are sorted by start, then end. `symbols` starts with each symbol up to JUMP_BACK, in order.
    """
    future = _future_scores(options, length, symbols, scorer, weights)
    spans = options["start"] * (length + 1) + options["end"]
    firsts = np.searchsorted(spans, np.arange((length + 1) ** 2 + 1))
    stacks = np.zeros((length + 1, limits.beam + 1), HYPOTHESIS)
    stacks["promise"][1:], stacks["promise"][0, 1:] = -np.inf, -np.inf
    stacks["states"][0, 0, : len(scorer.starts)], stacks["option"][0, 0] = scorer.starts, -1
    for size in range(1, length + 1):
        _fill(stacks, size, options, firsts, future, symbols, *scorer[:4], weights, *limits[1:])
        stacks[size, :-1] = stacks[size, np.argsort(-stacks["promise"][size, :-1], kind="stable")]
        stacks["promise"][
            size, stacks["promise"][size] < stacks["promise"][size, 0] - limits.margin
        ] = -np.inf

    final = at = np.flatnonzero(stacks["promise"][length, :-1] > -np.inf) + length * stacks.shape[1]
    flat, steps = stacks.ravel(), []
    while at.any():
        steps.append(flat["option"][at])
        at = flat["parent"][at]
    return np.stack(steps[::-1], 1), flat["features"][final]


def _future_scores(options: Array, length: int, symbols: Array, scorer: Scorer, weights: Array) -> Array:
    """The best score for each range of the source, out of context."""
    future = np.full((length + 1, length + 1), -np.inf)
    _estimate(future, options, symbols, *scorer[:4], weights)
    return future


@compiled
def _estimate(
    future: Array,
    options: Array,
    symbols: Array,
    arcs: Array,
    shorter: Array,
    backoffs: Array,
    roots: Array,
    weights: Array,
) -> None:
    for index in range(len(options) - 1, -1, -1):
        option = options[index]
        score = option.score
        for model in range(len(roots)):
            begin, end = option.ranges[model, 0], option.ranges[model, 1]
            score += weights[model] * walk(arcs, shorter, backoffs, roots[model], symbols, begin, end)[0]
        future[option.end, option.end] = 0.0
        for end in range(option.end, len(future)):
            future[option.start, end] = max(future[option.start, end], score + future[option.end, end])


@compiled
def _fill(
    stacks: Array,
    size: int,
    options: Array,
    firsts: Array,
    future: Array,
    symbols: Array,
    arcs: Array,
    shorter: Array,
    backoffs: Array,
    roots: Array,
    weights: Array,
    margin: float,
    reach: int,
    stop_last: bool,
) -> None:
    """Fills stack `size` from the smaller ones. The last place of a stack holds the hypothesis being made."""
    length, beam = len(stacks) - 1, stacks.shape[1] - 1
    new, floor = stacks[size, beam], -np.inf
    features = new.features
    for rank in range(beam):
        for done in range(size):
            old, width = stacks[done, rank], size - done
            if old.promise == -np.inf:
                continue
            last = options[max(old.option, 0)]
            last_start, last_end = (last.start, last.end) if done else (-1, 0)
            gap = 0
            while old.covered >> gap & 1:
                gap += 1
            for start in range(gap, length - width + 1):
                end, span = start + width, start * (length + 1) + start + width
                if start > gap and (end - gap > reach or (stop_last and end == length)):
                    break
                if firsts[span] == firsts[span + 1] or old.covered >> start & ((1 << width) - 1):
                    continue
                new.covered = old.covered | ((1 << width) - 1) << start
                rest = _rest(new.covered, end, future, weights)
                turn = BACK if start < last_end else FORWARD
                turn = MONOTONE if start == last_end else SWAP if end == last_start else turn
                features[DISTANCE], features[JUMPS] = -abs(start - last_end), -1.0 * (turn != MONOTONE)
                features[NEXT_ORIENTATION] = last.orientations[1, turn] if done else 0.0
                for index in range(firsts[span], firsts[span + 1]):
                    option = options[index]
                    features[ORIENTATION] = option.orientations[0, turn]
                    score = old.score + option.score
                    for feature in range(DISTANCE, FEATURES):
                        score += weights[feature] * features[feature]
                    jump = JUMP_BACK if start < last_end else JUMP_FORWARD
                    jumps = turn != MONOTONE or option.inside[0] > 0 or (done > 0 and last.inside[1] > 0)
                    for model in range(len(roots)):
                        if score + rest < floor:  # n-gram models can only lower it
                            break
                        features[model], state = 0.0, old.states[model]
                        for part in range(0 if jumps and model == BILANGUAGE else 1, 2 + (size == length)):
                            begin = jump if part == 0 else option.ranges[model, 0] if part == 1 else END
                            stop = option.ranges[model, 1] if part == 1 else begin + 1
                            logarithm, state = walk(arcs, shorter, backoffs, state, symbols, begin, stop)
                            features[model] += logarithm
                        new.states[model] = state
                        score += weights[model] * features[model]
                    if score + rest < floor:
                        continue
                    new.score, new.promise, new.said = score, score + rest, old.said
                    for at in range(option.ranges[LANGUAGE, 0], option.ranges[LANGUAGE, 1]):
                        new.said = new.said * 1000003 + symbols[at] + 1
                    new.memory = new.covered * 64 + end
                    for model in range(len(roots)):
                        new.memory = new.memory * 0x2545F4914F6CDD1D + new.states[model]
                    new.option, new.parent = index, done * (beam + 1) + rank
                    floor = max(
                        floor, new.promise - margin, _admit(stacks[size], old.features, size == length)
                    )


@compiled
def _rest(covered: int, position: int, future: Array, weights: Array) -> float:
    """An estimate for the words that are not covered, with the jumps that it takes to reach them."""
    rest, start = 0.0, 0
    for end in range(len(future)):
        if end == len(future) - 1 or covered >> end & 1:
            if end > start:
                rest += future[start, end]
                if start != position:
                    rest -= weights[DISTANCE] * abs(start - position) + weights[JUMPS]
                position = end
            start = end + 1
    return rest


@compiled
def _admit(stack: Array, earlier: Array, final: bool) -> float:
    """Puts the hypothesis in the last place over its rival, if it is better. Returns the worst promise."""
    beam = len(stack) - 1
    new, worst, worst_alike, alike = stack[beam], 0, -1, 0
    for place in range(beam):
        other = stack[place]
        if other.said == new.said and (final or other.memory == new.memory):
            worst, alike = place, 0
            break
        if other.promise < stack[worst].promise:
            worst = place
        if other.memory == new.memory and not final:
            alike += 1
            if worst_alike < 0 or other.promise < stack[worst_alike].promise:
                worst_alike = place
    rival = worst_alike if alike >= MOST_ALIKE else worst
    if new.promise > stack[rival].promise:
        stack[rival] = new
        for feature in range(FEATURES):
            stack[rival].features[feature] += earlier[feature]
    lowest = np.inf
    for place in range(beam):
        lowest = min(lowest, stack[place].promise)
    return lowest
