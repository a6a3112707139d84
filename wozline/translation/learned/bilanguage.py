"""The bilanguage: a sentence pair as one string, whose tokens join source words to their translation.

After Bangalore and Riccardi, "Stochastic Finite-State Models for Spoken Language Machine Translation".
"""

from typing import NamedTuple

import numpy as np

from wozline.translation.learned.aligned import BASE, Aligned, Spans, running
from wozline.translation.learned.phrases import extract, last_resorts
from wozline.translation.learned.search import JUMP_BACK, JUMP_FORWARD
from wozline.translation.ngrams import UNKNOWN, Array

FIRST_TOKEN = JUMP_BACK + 1


class Bilanguage(NamedTuple):
    symbols: Array
    starts: Array  # of each sentence
    spans: Spans  # the phrase pairs that the decoder may use
    operations: Array  # the range of `symbols` that each of them spells


def in_target_order(aligned: Aligned) -> Bilanguage:
    """A token for each target word with the words that it translates, and one for each jump in the source."""
    source, target, links = aligned.source, aligned.target, aligned.links
    hashes = aligned.bitext.target.symbols.astype(np.uint64)
    mixed = aligned.bitext.source.symbols[links.source].astype(np.uint64) * np.uint64(BASE)
    np.add.at(hashes, links.target, (mixed ^ mixed >> np.uint64(31)) * np.uint64(BASE))
    tokens = np.unique(hashes, return_inverse=True)[1] + FIRST_TOKEN

    linked = np.flatnonzero(target.degree)
    low, high = source.rank[target.low[linked]], source.rank[target.high[linked] + 1]
    previous = np.roll(linked, 1)
    opens = (previous < target.first[linked]) | (previous >= linked)
    head = np.where(opens, source.rank[source.first[target.low[linked]]], np.roll(high, 1))
    back = ~opens & (high <= np.roll(low, 1))
    jumped = back | (low > head)
    # Words that translate nothing go with the word after them, so the jump comes before them.
    at = np.where(opens, target.first[linked], previous + 1)[jumped]
    symbols = np.insert(tokens, at, np.where(back, JUMP_BACK, JUMP_FORWARD)[jumped])
    jumps = np.bincount(at, minlength=len(tokens) + 1)
    before_jump = np.arange(len(jumps)) + running(jumps)[:-1]

    spans = extract(aligned)
    spans = Spans.join([spans, last_resorts(aligned, spans)])
    end = before_jump[spans.target_end]
    start = np.minimum(before_jump[spans.target_start] + jumps[spans.target_start], end)
    return Bilanguage(symbols, before_jump[aligned.bitext.target.starts], spans, np.stack([start, end], 1))


def in_source_order(aligned: Aligned) -> Bilanguage:
    """Tokens that read the source from left to right, and hold each target word back until its turn."""
    bitext, source, target = aligned.bitext, aligned.source, aligned.target
    # A word that translates nothing is written with the next one that does.
    due = np.where(target.degree, target.high, len(source.degree))
    following = np.minimum.accumulate(np.where(target.degree, np.arange(len(due)), len(due) - 1)[::-1])[::-1]
    final = bitext.source.starts[bitext.target.sentence + 1] - 1
    # Nothing holds a placeholder back but another placeholder.
    latest = np.where(bitext.origins >= 0, np.maximum.accumulate(bitext.origins), final)
    due = np.maximum.accumulate(np.minimum(due[following], np.minimum.accumulate(latest[::-1])[::-1]))

    # A token is a phrase where a placeholder would otherwise be written apart from its value.
    tied = np.flatnonzero(bitext.origins >= 0)
    waiting = np.bincount(bitext.origins[tied] + 1, minlength=len(source.degree) + 1)
    waiting -= np.bincount(due[tied] + 1, minlength=len(waiting))
    cuts = np.flatnonzero(np.cumsum(waiting) == 0)
    written = np.searchsorted(due, cuts)
    spans = Spans(cuts[:-1], cuts[1:], written[:-1], written[1:])
    symbols = np.unique(aligned.pair_hashes(spans), return_inverse=True)[1] + FIRST_TOKEN

    resorts = last_resorts(aligned, spans)
    start = np.concatenate([np.arange(len(symbols)), np.full(len(resorts.source_start), len(symbols))])
    starts = np.searchsorted(cuts, bitext.source.starts)
    operations = np.stack([start, start + 1], 1)
    return Bilanguage(np.append(symbols, UNKNOWN), starts, Spans.join([spans, resorts]), operations)
