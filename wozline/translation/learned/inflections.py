"""Finds the known form of an unknown word, by the endings that alternate in the vocabulary."""

from collections import defaultdict
from collections.abc import Mapping

from wozline.translation.text.language import unaccented

SHORTEST_STEM, LONGEST_ENDING = 4, 4
EVIDENCE = 0.3  # the share of the stems with the rarer of two endings that take the other one too


class Inflections:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._words = {
            unaccented(word): word for word in sorted(counts, key=counts.__getitem__) if word.isalpha()
        }
        self._stems: defaultdict[str, set[str]] = defaultdict(set)
        self._endings: defaultdict[str, list[str]] = defaultdict(list)
        for word in self._words:
            for stem, ending in _splits(word):
                self._stems[ending].add(stem)
                self._endings[stem].append(ending)

    def relative(self, word: str) -> str | None:
        """The known word that differs least from this one, in its accents or its ending alone."""
        bare = unaccented(word)
        ranked = [
            (len(ending) + len(other), -self._counts[known], known)
            for stem, ending in _splits(bare)
            for other in self._endings.get(stem, ())
            if ending[:1] != other[:1]
            and len(stem) > max(len(ending), len(other)) + 1
            and self._alternate(ending, other)
            for known in [self._words[stem + other]]
        ]
        return self._words.get(bare) or (min(ranked)[-1] if ranked else None)

    def _alternate(self, ending: str, other: str) -> bool:
        # A small vocabulary has no evidence to give, and most plurals and genders change one letter.
        if len(ending) == len(other) == 1 or ending + other == "s":
            return True
        ours, theirs = self._stems.get(ending, set()), self._stems[other]
        return len(ours & theirs) > max(3, EVIDENCE * min(len(ours), len(theirs)))


def _splits(word: str) -> list[tuple[str, str]]:
    cuts = range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word) + 1)
    return [(word[:cut], word[cut:]) for cut in cuts]
