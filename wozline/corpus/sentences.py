"""A transcript and its translation, sentence by sentence."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from wozline.corpus.markup import plain_lines, plain_text
from wozline.corpus.tables.calls import Revision
from wozline.corpus.texts import LAYERS
from wozline.translation.text.language import rules
from wozline.translation.text.tokens import STOPS, is_word, token_pattern

# How many sentences of each side a link may join, and what that costs beside a difference in length.
_SHAPES = {(1, 1): 0.0, (1, 2): 0.3, (2, 1): 0.3, (1, 3): 0.5, (3, 1): 0.5, (1, 0): 0.6, (0, 1): 0.6}
_MOST_ALIGNED = 60


class Link(NamedTuple):
    """Sentences that translate each other, by their positions from 1. One side may be empty."""

    source: tuple[int, ...]
    target: tuple[int, ...]


def sentences(revision: Revision) -> list[str]:
    """Its lines if it has several, since a person broke them. Otherwise the punctuation decides."""
    lines = plain_lines(revision)
    return split_sentences(lines[0], revision.language) if len(lines) == 1 else lines


def split_sentences(text: str, language: str) -> list[str]:
    starts, stopped = [0], False
    for token in token_pattern(rules(language)).finditer(text):
        if stopped and text[token.start() - 1].isspace() and (is_word(token[0]) or token[0] in '¿¡«“"('):
            starts.append(token.start())
        stopped = token[0] in STOPS or (stopped and token[0] in '"»”)' and starts[-1] != token.start())
    pieces = (text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True))
    return [piece for piece in pieces if piece]


def align(source: Sequence[str], target: Sequence[str]) -> list[Link]:
    """One to one where the counts agree, and otherwise by the sentences' lengths."""
    if len(source) == len(target):
        return [Link((n,), (n,)) for n in range(1, len(source) + 1)]
    if min(len(source), len(target)) <= 1 or max(len(source), len(target)) > _MOST_ALIGNED:
        return [Link(_positions(0, len(source)), _positions(0, len(target)))]
    ratio = sum(map(len, target)) / sum(map(len, source))
    best: dict[tuple[int, int], tuple[float, list[Link]]] = {(0, 0): (0, [])}
    for i, j in product(range(len(source) + 1), range(len(target) + 1)):
        for (m, n), penalty in _SHAPES.items():
            if m <= i and n <= j:
                a, b = ratio * sum(map(len, source[i - m : i])), sum(map(len, target[j - n : j]))
                cost, links = best[i - m, j - n]
                cost += penalty + abs(a - b) / (a + b + 10)
                if (i, j) not in best or cost < best[i, j][0]:
                    best[i, j] = cost, [*links, Link(_positions(i - m, i), _positions(j - n, j))]
    return best[len(source), len(target)][1]


def is_stale(translation: Revision) -> bool:
    """Whether the transcript reads otherwise now than when this was saved."""
    turn = translation.turn
    transcripts = [text for text in turn.revisions if text.language == turn.language]
    transcripts.sort(key=lambda text: LAYERS.index(text.layer))
    earlier = [text for text in transcripts if text.id < translation.id]
    return bool(earlier) and plain_text(earlier[-1]) != plain_text(transcripts[-1])


def _positions(start: int, end: int) -> tuple[int, ...]:
    return tuple(range(start + 1, end + 1))
