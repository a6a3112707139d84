"""Grapheme to phoneme, by a language's rules/CODE.toml and rules/CODE.exceptions.txt."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from wozline.translation.text.language import unaccented


class Rule(NamedTuple):
    before: re.Pattern[str]
    letters: str
    after: re.Pattern[str]
    phonemes: list[str]

    def fits(self, word: str, at: int) -> bool:
        end = at + len(self.letters)
        return bool(
            word.startswith(self.letters, at)
            and self.after.match(word, end)
            and self.before.search(word[:at])
        )


class SpellingRules:
    def __init__(self, rules: str, exceptions: str) -> None:
        table = tomllib.loads(rules)
        self.phonemes: list[str] = table["phonemes"].split()
        self._letters: dict[str, str] = table["letters"]
        self._spelled = re.compile(table["spelled"])
        self.exceptions = dict(line.split(": ") for line in exceptions.splitlines() if line[0] != "#")
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        for pattern, phonemes in table["rules"]:
            expanded = re.sub("[A-Z]", lambda name: table["classes"][name[0]], pattern)
            before, letters, after = re.split(r"<([^<>=!]+)>", expanded)
            rule = Rule(re.compile(f"(?:{before})$"), letters, re.compile(after), phonemes.split())
            self._rules[letters[0]].append(rule)

    def read(self, word: str) -> list[str] | None:
        """The phonemes of a lower-case word, or None if no rule reads one of its characters."""
        if word in self.exceptions:
            return self.exceptions[word].split()
        if word[:1] == "$" or self._spelled.fullmatch(word):
            names = [self._letters.get(letter) for letter in unaccented(word).removeprefix("$")]
            return None if None in names else " ".join(filter(None, names)).split()
        elided, _, last = word.rpartition("'")
        if "-" in word or last in self.exceptions:
            parts = [self.read(part) for part in (word.split("-") if "-" in word else (f"{elided}'", last))]
            return None if None in parts else [phoneme for part in parts for phoneme in part or ()]
        phonemes, at = [], 0
        while at < len(word):
            candidates = self._rules.get(word[at], ())
            if rule := next((rule for rule in candidates if rule.fits(word, at)), None):
                phonemes += rule.phonemes
                at += len(rule.letters)
            elif (bare := unaccented(word[at])) != word[at]:
                word = word[:at] + bare + word[at + 1 :]
            else:
                return None
        return phonemes


@cache
def spelling_rules(language: str) -> SpellingRules | None:
    folder, code = files("wozline.corpus.lexicon") / "rules", language.partition("-")[0]
    rules, exceptions = folder / f"{code}.toml", folder / f"{code}.exceptions.txt"
    return SpellingRules(rules.read_text("utf-8"), exceptions.read_text("utf-8")) if rules.is_file() else None
