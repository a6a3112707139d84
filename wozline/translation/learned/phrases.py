"""Extracts phrase pairs from an aligned text, filters them and scores them."""

import re
from typing import NamedTuple

import numpy as np

from wozline.translation.learned.aligned import Aligned, Spans, running
from wozline.translation.learned.alignment import ranges
from wozline.translation.learned.search import BACK, FORWARD, MONOTONE, SWAP
from wozline.translation.ngrams import Array
from wozline.translation.text.tokens import STOPS

LONGEST_SOURCE, LONGEST_TARGET = 7, 10
LONGEST_SINGLETON = 3  # longer phrases that occur once would fill most of the table, and add next to nothing
MOST_TRANSLATIONS = 20
OFTEN_ALONE = 0.3  # a word that is unlinked this often may be left out


class Phrases(NamedTuple):
    """A row for each pair, sorted by key. A row points at the pair's best occurrence in the training text."""

    keys: Array  # hash of the source phrase
    prefixes: Array  # sorted hashes of every beginning of a source phrase
    spans: Array  # the four columns of Spans
    operations: Array  # start and end in the bilanguage
    features: Array  # the columns of PHRASE_FEATURES
    orientations: Array  # log probability of each orientation, towards the phrase before and the one after
    moods: Array  # how much likelier the pair is in a statement, and in a question, than in general
    inside: Array  # whether its translation begins, and whether it ends, in the middle of the source phrase


def extract(aligned: Aligned) -> Spans:
    """Every pair of ranges that no link leaves, but for those with a stop in the middle."""
    source, target = aligned.source, aligned.target
    source_links, target_links = running(source.degree), running(target.degree)
    source_stops, target_stops = (
        running(s.among(STOPS) * 1) for s in (aligned.bitext.source, aligned.bitext.target)
    )
    start = np.arange(len(source.degree))
    low, high, found = source.low, source.high, []
    for length in range(1, LONGEST_SOURCE + 1):
        fits = start + length <= source.last[start]
        start = start[fits]
        low = np.minimum(low[fits], source.low[start + length - 1])
        high = np.maximum(high[fits], source.high[start + length - 1])
        closed = (
            source_links[start + length] - source_links[start] == target_links[high + 1] - target_links[low]
        )
        if length > LONGEST_SINGLETON:
            _, phrase, counts = np.unique(
                source.hashes(start, start + length), return_inverse=True, return_counts=True
            )
            closed &= (counts[phrase] > 1) | (source.last[start] - source.first[start] == length)
        tight = Spans(start, start + length, low, high + 1).select(closed & (high >= 0))
        for left in range(3):
            for right in range(3 - left):
                begin, end = tight.target_start - left, tight.target_end + right
                within = (begin >= target.first[tight.target_start]) & (
                    end <= target.last[tight.target_start]
                )
                added = target_links.take(end, mode="clip") - target_links.take(begin, mode="clip")
                unlinked = added == target_links[tight.target_end] - target_links[tight.target_start]
                wider = Spans(tight.source_start, tight.source_end, begin, end)
                found.append(wider.select(within & unlinked & (end - begin <= LONGEST_TARGET)))
    # A dictionary entry is a pair even where its words could not be linked.
    source_starts, target_starts = aligned.bitext.source.starts, aligned.bitext.target.starts
    entries = Spans(source_starts[:-1], source_starts[1:], target_starts[:-1], target_starts[1:])
    unlinked = source_links[entries.source_start] == source_links[entries.source_end]
    spans = Spans.join([*found, entries.select(aligned.bitext.fragments & unlinked)])
    unbroken = source_stops[spans.source_end - 1] == source_stops[spans.source_start]
    spans = spans.select(unbroken & (target_stops[spans.target_end - 1] == target_stops[spans.target_start]))
    alone = np.flatnonzero((source.degree == 0) & (source.alone > OFTEN_ALONE))
    nowhere = aligned.bitext.target.starts[aligned.bitext.source.sentence[alone]]
    return Spans.join([spans, Spans(alone, alone + 1, nowhere, nowhere)])


def last_resorts(aligned: Aligned, spans: Spans) -> Spans:
    """For each word that is no phrase by itself: what it is linked with, as far as that is in one piece."""
    symbols, source, links = aligned.bitext.source.symbols, aligned.source, aligned.links
    single = (spans.source_end - spans.source_start == 1) & (spans.target_end > spans.target_start)
    single &= aligned.weights[aligned.bitext.source.sentence[spans.source_start]] > 0
    lacking = ~np.isin(symbols[links.source], symbols[spans.source_start[single]])
    at, to = links.source[lacking], links.target[lacking]
    whole = source.high[at] - source.low[at] + 1 == source.degree[at]
    return Spans(at, at + 1, np.where(whole, source.low[at], to), np.where(whole, source.high[at], to) + 1)


def tabulate(aligned: Aligned, spans: Spans, operations: Array, classes: Array) -> Phrases:
    """`operations` gives each occurrence's range in the bilanguage."""
    source, target, text = aligned.source, aligned.target, aligned.bitext.source
    weights = aligned.weights[text.sentence[spans.source_start]]
    spans, operations, weights = spans.select(weights > 0), operations[weights > 0], weights[weights > 0]
    lexical = target.lexical[spans.target_end] - target.lexical[spans.target_start]
    inverse_lexical = source.lexical[spans.source_end] - source.lexical[spans.source_start]
    _, pair = np.unique(aligned.pair_hashes(spans), return_inverse=True)
    fit, best = lexical + inverse_lexical, np.full(pair.max() + 1, -np.inf)
    np.maximum.at(best, pair, fit)
    shown = np.zeros(len(best), np.int64)
    np.maximum.at(shown, pair, np.arange(len(pair)) * (fit == best[pair]))

    pairs = spans.select(shown)
    keys = source.hashes(pairs.source_start, pairs.source_end)
    _, by_source = np.unique(keys, return_inverse=True)
    _, by_target = np.unique(target.hashes(pairs.target_start, pairs.target_end), return_inverse=True)
    mass = np.bincount(pair, weights)
    source_mass = np.bincount(by_source, mass)[by_source]
    direct = np.log(mass / source_mass)
    entries = np.bincount(pair, _is_entry(aligned, spans)) > 0
    features = [
        direct,
        np.log(mass / np.bincount(by_target, mass)[by_target]),
        lexical[shown],
        inverse_lexical[shown],
        -1 / np.bincount(pair),
        entries * (pairs.source_end - pairs.source_start),
        source.stray[pairs.source_end] - source.stray[pairs.source_start],
        target.stray[pairs.target_end] - target.stray[pairs.target_start],
        -1.0 * _flips_negation(aligned, pairs),
        pairs.target_end - pairs.target_start,
        np.ones(len(mass)),
    ]

    asked = np.bincount(pair, weights * text.among(["?"])[source.last[spans.source_start] - 1])
    usual = ((np.bincount(by_source, asked)[by_source] + 0.5) / (source_mass + 1))[:, None] * [-1, 1] + [1, 0]
    moods = np.log((np.stack([mass - asked, asked], 1) + usual) / (mass[:, None] + 1) / usual)

    edges = np.stack([pairs.target_start, pairs.target_end - 1])
    kinds = classes[aligned.bitext.target.symbols[edges]]
    order = np.lexsort((-(direct + 0.2 * best + 5 * entries), keys))
    rank = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
    kept = order[rank < MOST_TRANSLATIONS]
    distinct = pairs.select(order[rank == 0])
    lengths = distinct.source_end - distinct.source_start
    ends = ranges(distinct.source_start + 1, lengths)
    return Phrases(
        keys=keys[kept],
        prefixes=np.unique(source.hashes(np.repeat(distinct.source_start, lengths), ends)),
        spans=np.stack(pairs.select(kept), 1).astype(np.int32),
        operations=operations[shown[kept]].astype(np.int32),
        features=np.stack(features, 1)[kept].astype(np.float16),
        orientations=_orientations(aligned, spans, pair, weights, kinds)[kept].astype(np.float16),
        moods=moods[kept].astype(np.float16),
        inside=_inside(aligned, pairs.select(kept)),
    )


def _flips_negation(aligned: Aligned, pairs: Spans) -> Array:
    """Whether one side of each pair negates and the other does not, where both languages have rules."""
    bitext, negated = aligned.bitext, []
    sides = zip((bitext.source, bitext.target), bitext.languages, (pairs[:2], pairs[2:]), strict=True)
    for side, language, (start, end) in sides:
        negations = {word for word in side.words if re.fullmatch(language.negation, word.lower())}
        counts = running(side.among(negations) * 1)
        negated.append(counts[end] > counts[start])
    flips: Array = (negated[0] != negated[1]) & all(language.negation for language in bitext.languages)
    return flips


def _is_entry(aligned: Aligned, spans: Spans) -> Array:
    """Whether each span is the whole of a dictionary entry."""
    bitext = aligned.bitext
    sentence = bitext.source.sentence[spans.source_start]
    source = spans.source_end - spans.source_start == np.diff(bitext.source.starts)[sentence]
    target = spans.target_end - spans.target_start == np.diff(bitext.target.starts)[sentence]
    whole: Array = bitext.fragments[sentence] & source & target
    return whole


def _linked_reach(aligned: Aligned, nth: Array) -> tuple[Array, Array, Array]:
    """The position of the nth linked target word, and its source range, counted in linked words."""
    linked = np.append(np.flatnonzero(aligned.target.degree), -1)
    at = linked[nth]
    return at, aligned.source.rank[aligned.target.low[at]], aligned.source.rank[aligned.target.high[at] + 1]


def _orientations(aligned: Aligned, spans: Spans, pair: Array, weights: Array, kinds: Array) -> Array:
    """A rare pair turns like others whose translation begins, or ends, with a word of the same class."""
    rank, target = aligned.source.rank, aligned.target
    start, end = rank[spans.source_start], rank[spans.source_end]
    sentence = aligned.bitext.source.sentence[spans.source_start]
    source_starts, target_starts = aligned.bitext.source.starts, aligned.bitext.target.starts

    at, low, high = _linked_reach(aligned, target.rank[spans.target_start] - 1)
    opens = at < target_starts[sentence]
    low, high = np.where(opens, -1, low), np.where(opens, rank[source_starts[sentence]], high)
    before = np.select([high == start, low == end, high < start], [MONOTONE, SWAP, FORWARD], BACK)
    at, low, high = _linked_reach(aligned, target.rank[spans.target_end])
    closes = (at < 0) | (at >= target_starts[sentence + 1])
    low, high = np.where(closes, rank[source_starts[sentence + 1]], low), np.where(closes, -1, high)
    after = np.select([low == end, high == start, low > end], [MONOTONE, SWAP, FORWARD], BACK)

    tables = []
    # An entry of a dictionary has nothing before or after it to turn towards.
    fragment = aligned.bitext.fragments[sentence]
    for side, kind, seen in (
        (before, kinds[0], ~(fragment & opens)),
        (after, kinds[1], ~(fragment & closes)),
    ):
        side[spans.target_start == spans.target_end] = MONOTONE
        counts = np.bincount(4 * pair + side, weights * seen, 4 * len(kind)).reshape(-1, 4)
        shares = counts / (counts.sum(1, keepdims=True) + 1)
        usual = np.stack([np.bincount(kind, column) for column in shares.T], 1) + np.array([2, 0.1, 0.1, 0.1])
        counts += (usual / usual.sum(1, keepdims=True))[kind]
        tables.append(np.log(counts / counts.sum(1, keepdims=True)))
    return np.stack(tables, 1)


def _inside(aligned: Aligned, pairs: Spans) -> Array:
    first, last = aligned.target.rank[pairs.target_start], aligned.target.rank[pairs.target_end] - 1
    begins = _linked_reach(aligned, first)[1] > aligned.source.rank[pairs.source_start]
    ends = _linked_reach(aligned, last)[2] < aligned.source.rank[pairs.source_end]
    inside: Array = np.stack([begins, ends], 1) & (first <= last)[:, None]
    return inside
