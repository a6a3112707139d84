"""Reads and spells numbers, from a language's table of number words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

LARGEST_SPELLED = 999_999


@dataclass(frozen=True, eq=False)
class Numbers:
    # In a template, {count} is the number of hundreds or thousands, and [...{rest}] is left out at zero.
    cardinals: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, int] = field(default_factory=dict)  # read, but never written
    ordinals: dict[str, list[str]] = field(default_factory=dict)  # by form, from the first up
    ordinal_suffixes: list[list[str]] = field(default_factory=list)  # a pattern of digits, and its suffix
    one: list[str] = field(default_factory=list)
    joiner: str = ""
    digit_zero: str = ""  # zero, among digits that are said one by one

    def spell(self, number: int) -> str:
        if not self.cardinals or number > LARGEST_SPELLED:
            return str(number)
        bases = (int(base) for base, text in self.cardinals.items() if "{rest}" in text)
        base = number if str(number) in self.cardinals else max(b for b in bases if b <= number)
        count, rest = divmod(number, 10 ** (len(str(base)) - 1))
        template = self.cardinals[str(base)]
        template = re.sub(r"\[(.*)\]", r"\1" if rest else "", template)
        parts = {"count": count, "rest": rest}
        return re.sub(r"\{(\w+)\}", lambda part: self.spell(parts[part[1]]), template)

    def spell_digits(self, digits: str) -> str:
        return " ".join((d == "0" and self.digit_zero) or self.spell(int(d)) for d in digits)

    def read(self, words: Sequence[str], start: int) -> tuple[int, int] | None:
        """The longest cardinal that starts at `words[start]`, in lower-case words: its value and its end."""
        found, thousands, group, room = None, 0, 0, 1000
        for at in range(start, len(words)):
            if words[at] == self.joiner and found and found[1] == at and room > 1:
                continue
            if not (parts := self.parts(words[at])):
                break
            for part in parts:
                if part == 1000 and not thousands:
                    thousands, group, room = 1000 * (group or 1), 0, 1000
                elif part == 100 and 0 < group < 10 and words[at - 1] != self.joiner:
                    group, room = 100 * group, 100
                elif part < room and (part or not found):
                    group += part
                    room = 100 if part >= 100 else 10 if part >= 20 and part % 10 == 0 else 0
                else:
                    return found
            found = thousands + group, at + 1
        return found

    def parts(self, word: str) -> list[int]:
        """The values of the number words that make up `word`; none if anything else is in it."""
        if word in self._values:
            return [self._values[word]]
        if len(word) > 60 or not self._compound.fullmatch(word):
            return []
        parts = self._part.findall(word)
        return [self._values[part] for part in parts] if "".join(parts) == word.replace("-", "") else []

    @cached_property
    def ranks(self) -> dict[str, tuple[int, str]]:
        """The value and form of each ordinal word."""
        forms = reversed(self.ordinals.items())
        return {word: (rank, form) for form, words in forms for rank, word in enumerate(words, 1)}

    @cached_property
    def _values(self) -> dict[str, int]:
        plain = {re.sub(r"\[.*", "", text): int(n) for n, text in self.cardinals.items() if text[0] != "{"}
        return plain | self.aliases | dict.fromkeys(self.one, 1)

    @cached_property
    def _part(self) -> re.Pattern[str]:
        words = [word for word in self._values if word not in self.one[1:]]
        return re.compile("|".join(sorted(words, key=len, reverse=True)) or "(?!)")

    @cached_property
    def _compound(self) -> re.Pattern[str]:
        return re.compile(f"(?:(?:{self._part.pattern})-?)+")
