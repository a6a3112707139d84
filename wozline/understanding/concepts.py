"""What is known of concepts before any training: their kinds, and a language's words for values."""

import tomllib
from functools import cache
from importlib.resources import files

from wozline.config.section import Section


class Concepts(Section):
    """The concepts of each kind. Any other has its words as its value."""

    dates: list[str] = ["date"]
    hours: list[str] = ["hour"]
    numbers: list[str] = []
    choices: dict[str, dict[str, list[str]]] = {}  # the phrases of each key of each concept
    alike: dict[str, list[str]] = {}  # groups of phrases that say much the same about the call type


class ValueWords(Section):
    """A language's words that give a value without naming a number, from rules/CODE.toml."""

    morning: list[str] = []
    afternoon: list[str] = []
    night: list[str] = []
    one: list[str] = []
    short_months: list[str] = []
    day: list[str] = []
    replacing: list[str] = []
    linking: list[str] = []
    days_ahead: dict[str, int] = {}
    sides: dict[str, int] = {}  # of today, on which so many days or weeks lie
    holidays: dict[str, str] = {}
    hours: dict[str, int] = {}
    counts: dict[str, int] = {}
    multiples: dict[str, int] = {}


@cache
def value_words(language: str) -> ValueWords:
    file = files("wozline.understanding") / "rules" / f"{language.partition('-')[0]}.toml"
    return ValueWords(**tomllib.loads(file.read_text(encoding="utf-8") if file.is_file() else ""))
