"""A language's own rules, read from rules/CODE.toml. A language with no such file has none."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from wozline.errors import WozlineError
from wozline.translation.text.hours import Hours
from wozline.translation.text.numbers import Numbers


@dataclass(frozen=True, eq=False)
class Language:
    numbers: Numbers
    hours: Hours
    elides: bool = False  # an apostrophe ends a word, as in l'acqua
    decimal_mark: str = "."
    opening_marks: dict[str, str] = field(default_factory=dict)
    fillers: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)  # words that a fluent speaker may say twice
    abbreviations: list[str] = field(default_factory=list)  # their full stop ends no sentence
    expansions: dict[str, str] = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)  # a name follows
    negation: str = ""  # the pattern of a word that negates
    question_openers: str = "(?!)"
    months: list[str] = field(default_factory=list)
    weekdays: list[str] = field(default_factory=list)
    rewordings: list[list[str]] = field(default_factory=list)  # of a word that a model does not know
    mends: list[list[str]] = field(default_factory=list)  # substitutions on the finished text


def check_language(code: str) -> str:
    """The usual spelling of a language code."""
    tidy = code.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", tidy):
        raise WozlineError(f'"{code}" is not a language code. Use one such as it, en or pt-br.')
    return tidy


@cache
def rules(code: str) -> Language:
    file = files("wozline.translation.text") / "rules" / f"{check_language(code).partition('-')[0]}.toml"
    table = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    numbers = Numbers(**table.pop("numbers", {}))
    return Language(numbers, Hours(numbers, **table.pop("hours", {})), **table)


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
