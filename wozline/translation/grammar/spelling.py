"""Contractions and elisions between neighbouring words, and the finish of a typed sentence."""

import re
from functools import lru_cache

from wozline.errors import WozlineError

SENTENCE_START = re.compile(r"(?:^|[.?!] )\W*\w")
LOOSE_PUNCTUATION = re.compile(r" (?=[,.?!;:])|(?<=[¿¡]) ")


class Spelling:
    """One language's rules of the kind "de + el > del"."""

    def __init__(self) -> None:
        self._rules: dict[str, list[tuple[re.Pattern[str], str]]] = {}
        self._join = lru_cache(maxsize=50_000)(self._apply_rules)

    def read(self, line: str) -> None:
        """Take in one line of a spelling section."""
        parts = re.fullmatch(r"(\S+) \+ (\S+) > (\S+(?: \S+)?)", " ".join(line.split()))
        if not parts:
            raise WozlineError('a spelling rule reads "word + pattern > one or two words".')
        try:
            pattern = re.compile(parts[2], re.IGNORECASE)
            pattern.sub(parts[3], "")
        except (re.error, IndexError, OverflowError, RecursionError) as error:
            raise WozlineError(f"the pattern or its replacement is faulty: {error}.") from None
        self._rules.setdefault(parts[1], []).append((pattern, parts[3]))

    def _apply_rules(self, left: str, right: str) -> tuple[str, str]:
        for pattern, replacement in self._rules[left]:
            if match := pattern.fullmatch(right):
                first, _, second = match.expand(replacement).rpartition(" ")
                return first, second
        return left, right

    def contract(self, words: list[str]) -> list[str]:
        """Rewrite in place. Words keep their positions, so one that merges into the next leaves a blank."""
        rules = self._rules
        right = len(words) - 1
        for left in range(right - 1, -1, -1):
            if words[left] in rules:
                words[left], words[right] = self._join(words[left], words[right])
                if not words[left]:
                    continue
            right = left
        return words

    def finish(self, text: str) -> str:
        """Text as a person types it. A fragment, which has no final stop, gets no capital."""
        words = self.contract(LOOSE_PUNCTUATION.sub("", " ".join(text.split())).split())
        text = " ".join(filter(None, words))
        return SENTENCE_START.sub(_capitalise, text) if text.endswith((".", "?", "!")) else text


def _capitalise(start: re.Match[str]) -> str:
    return start[0].upper()
