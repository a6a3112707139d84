"""Finds where the concepts of a sentence stand in its translation."""

from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from wozline.understanding.labelled import Span

SLACK = 2  # words by which a concept may grow


def locate(phrases: Sequence[tuple[str, str]], words: Sequence[str], loosest: float) -> list[Span | None]:
    """For each concept's name and phrase, the run of words most like it, if one is `loosest` per cent alike.

    The runs never overlap, and may come in any order.
    """
    candidates = []
    for index, (_, phrase) in enumerate(phrases):
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + len(phrase.split()) + SLACK) + 1):
                likeness = fuzz.token_sort_ratio(
                    phrase, " ".join(words[start:end]), processor=default_process
                )
                if likeness >= loosest:
                    candidates.append((-likeness, end - start, start, index))
    found: list[Span | None] = [None] * len(phrases)
    taken: set[int] = set()
    for _, length, start, index in sorted(candidates):
        if found[index] is None and taken.isdisjoint(run := range(start, start + length)):
            found[index] = Span(phrases[index][0], start, start + length)
            taken.update(run)
    return found
