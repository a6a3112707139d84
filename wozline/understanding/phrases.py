"""Finds listed phrases among words. A * stands for the rest of a word; case and accents do not count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from wozline.translation.text.language import unaccented
from wozline.understanding.words import WORD

Key = TypeVar("Key")


class Found(NamedTuple, Generic[Key]):
    key: Key
    start: int
    end: int


class Phrases(Generic[Key]):
    def __init__(self, phrases: Iterable[tuple[str, Key]]) -> None:
        self._by_opening: defaultdict[str, list[tuple[list[str], Key]]] = defaultdict(list)
        for phrase, key in phrases:
            if parts := _parts(phrase):
                self._by_opening[parts[0]].append((parts, key))
        self._opened_by = lru_cache(maxsize=1 << 14)(self._candidates)

    def all(self, words: Sequence[str]) -> Iterator[Found[Key]]:
        """From the left, and the longest first. They may overlap."""
        plain = [unaccented(word.lower()) for word in words]
        for at, word in enumerate(plain):
            for parts, key in self._opened_by(word):
                if at + len(parts) <= len(plain) and all(map(_fits, parts, plain[at : at + len(parts)])):
                    yield Found(key, at, at + len(parts))

    def first(self, words: Sequence[str]) -> Found[Key] | None:
        return next(self.all(words), None)

    def _candidates(self, word: str) -> list[tuple[list[str], Key]]:
        openings = [word, *(f"{word[:size]}*" for size in range(min(len(word), 40), 0, -1))]
        listed = (one for opening in openings for one in self._by_opening.get(opening, ()))
        return sorted(listed, key=lambda one: -len(one[0]))


def _parts(phrase: str) -> list[str]:
    # An underscore counts as a letter, which keeps a star with its word.
    words = WORD.findall(unaccented(phrase.lower()).replace("’", "'").replace("*", "_"))
    return [word.replace("_", "*") for word in words]


def _fits(part: str, word: str) -> bool:
    return word.startswith(part[:-1]) if part.endswith("*") else word == part
