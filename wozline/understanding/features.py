"""What the classifier sees of a turn. The first character of each feature names its kind."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, groupby, pairwise

from wozline.understanding.phrases import Phrases
from wozline.understanding.words import MARKS, general

WORDS, LETTERS, ENDINGS, OPENINGS, GROUPS, GROUP_PAIRS = "w", "l", "e", "o", "g", "p"
WEIGHTS = {WORDS: 1, LETTERS: 0.5, ENDINGS: 0.7, OPENINGS: 1, GROUPS: 1.15, GROUP_PAIRS: 0.3}
LISTED = (GROUPS, GROUP_PAIRS)  # someone chose these, so being common does not count against them

STEM, ENDING = 5, 3  # letters
NEAR = 2  # words between two phrases that may bear on each other, as "not" and "need" do


class Features:
    def __init__(self, alike: Mapping[str, Sequence[str]], language: str) -> None:
        self._language, self._has_groups = language, bool(alike)
        self._groups = Phrases((phrase, group) for group, phrases in alike.items() for phrase in phrases)

    def of(self, tokens: Sequence[str]) -> list[str]:
        marked = [general(token, self._language) for token in tokens]
        words, mood = [word for word in marked if word not in MARKS], "?" if "?" in tokens else "."
        stems = ["<", *(word[:STEM] for word in words), ">"]
        # Short words and endings carry the grammar: person, tense and pronouns.
        shapes = ["<", *(w if len(w) <= ENDING or w[0] == "$" else f"-{w[-ENDING:]}" for w in marked)]
        kinds = {
            WORDS: [
                *words,
                *map(" ".join, pairwise(stems)),
                *(f"{first} _ {third}" for first, third in zip(stems, stems[2:], strict=False)),
                f"<{len(words).bit_length()} long>",
                mood,
            ],
            ENDINGS: [*(shape for shape in shapes if shape[0] == "-"), *map(" ".join, pairwise(shapes))],
            OPENINGS: [*_openings(marked), *_around_names(tokens, marked)],
            **(self._grouped(tokens, mood) if self._has_groups else {}),
        }
        found = [kind + feature for kind, features in kinds.items() for feature in features]
        return list(dict.fromkeys([*found, *(run for word in words for run in _runs(word))]))

    def _grouped(self, tokens: Sequence[str], mood: str) -> dict[str, list[str]]:
        found = list(self._groups.all(tokens))
        groups = sorted({mood, *(one.key for one in found)})
        near = [f"{a.key}>{b.key}" for a, b in combinations(found, 2) if 0 <= b.start - a.end <= NEAR]
        return {GROUPS: groups, GROUP_PAIRS: [*map(" ".join, combinations(groups, 2)), *near]}


def _openings(marked: Sequence[str]) -> Iterator[str]:
    """The first word and the first two of each clause, and whether it asks."""
    runs = [list(run) for _, run in groupby([*marked, "."], MARKS.__contains__)]
    for clause, (mark, *_) in pairwise(runs):
        if clause[0] not in MARKS:
            asks = "?" * (mark == "?")
            yield from (clause[0] + asks, " ".join(word[:4] for word in clause[:2]) + asks)


def _around_names(tokens: Sequence[str], marked: Sequence[str]) -> Iterator[str]:
    """A new name says nothing, but its place does."""
    for at in range(1, len(tokens)):
        if tokens[at].istitle() and marked[at - 1] not in MARKS and marked[at][0] != "$":
            yield f"{'Name' if at > 1 and tokens[at - 1].istitle() else marked[at - 1]} Name"
            if set(marked[at + 1 :]) <= set(MARKS):
                yield f"{marked[0]} ... Name"


@lru_cache(maxsize=1 << 14)
def _runs(word: str) -> list[str]:
    edged = "" if word.startswith("$") else f"<{word[:30]}>"
    return [LETTERS + edged[at : at + size] for size in (3, 4, 5) for at in range(len(edged) - size + 1)]
