"""Splits text into tokens and sentences, and finds what a speaker meant to say."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from wozline.translation.text.language import Language

STOPS = (".", "?", "!")
PAUSES = (",", ";", ":", "…", "-", "–", "—")
MARKS = ".,;:?!¿¡…\"'’“”‘«»()[]{}–—-€$£%"
LONGEST_REPEAT = 3


@cache
def token_pattern(language: Language) -> re.Pattern[str]:
    letters = rf"[^\s\ufeff{re.escape(MARKS)}]+"
    inner = r"-|(?<=\d)[.,:](?=\d)|(?<=[a-z0-9])\.(?=[a-z]{2})" + ("" if language.elides else "|['’]")
    # A hyphen at the end of a word marks a false start.
    last = r"(?:-(?!\S))?" + (
        r"(?:['’](?=\w)|(?<![^\s'’]{3})['’])?" if language.elides else r"(?:(?<=s)['’])?"
    )
    short = "|".join(map(re.escape, language.abbreviations)) or "(?!)"
    whole = rf"(?i:{short})\.(?=\s|$)|(?:[^\W\d_]\.){{2,}}"
    return re.compile(rf"{whole}|{letters}(?:(?:{inner}){letters})*{last}|\.{{2,}}|[^\s\ufeff]")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("\ufeff", "")


def tidy_token(token: str) -> str:
    return "…" if token.startswith("..") else token if token.isascii() else tidy(token)


def tokenise(text: str, language: Language) -> list[str]:
    return list(map(tidy_token, token_pattern(language).findall(text)))


def is_word(token: str) -> bool:
    return token[0] not in MARKS


def fluent(tokens: Sequence[str], language: Language) -> list[int]:
    """The indices of the tokens that are left without fillers, false starts and stammered repeats."""
    lower = [token.lower() for token in tokens]
    # Without rules, a repeat may be a number that is said digit by digit.
    if not language.fillers or not _hesitation(language).search(f" {' '.join(lower)} "):
        return list(range(len(tokens)))
    kept: list[int] = []
    for at, word in enumerate(lower):
        if word in language.fillers or (len(word) > 1 and _is_false_start(lower, at, language)):
            continue
        if word[0] in MARKS:
            after_mark = not kept or lower[kept[-1]] in (PAUSES if word == "," else PAUSES + STOPS)
            if (word == "…" and at + 1 < len(lower)) or (word in PAUSES and after_mark):
                continue
            if word in STOPS and kept and lower[kept[-1]] in PAUSES:
                kept.pop()
            if word in STOPS and (not kept or lower[kept[-1]] in STOPS):
                continue
        elif word in lower[max(0, at - 3 * LONGEST_REPEAT) : at]:
            kept = _without_repeat([*kept, at], lower, language)
            continue
        kept.append(at)
    return kept if any(is_word(lower[at]) for at in kept) else list(range(len(tokens)))


@cache
def _hesitation(language: Language) -> re.Pattern[str]:
    """Matches wherever `fluent` might have something to remove. Most sentences do not."""
    fillers, marks = "|".join(language.fillers), re.escape("".join(PAUSES + STOPS))
    repeat = rf"((?:\S+ ){{1,{LONGEST_REPEAT}}})\1"
    return re.compile(rf"^ [{marks}]| (?:{repeat}|(?:{fillers}) |[{marks}] [{marks}])|[-…] ")


def _is_false_start(words: Sequence[str], at: int, language: Language) -> bool:
    if words[at][-1] == "-":
        return not words[at][0].isdigit()
    if at + 2 >= len(words) or words[at + 1] != "…" or language.numbers.parts(words[at]):
        return False
    return words[at].isalpha() and words[at + 2].startswith(words[at])


def _without_repeat(kept: list[int], words: Sequence[str], language: Language) -> list[int]:
    said = [words[at] for at in kept[-2 * LONGEST_REPEAT :]]
    for length in range(1, LONGEST_REPEAT + 1):
        repeat = said[-length:]
        if said[-2 * length : -length] == repeat and not _may_repeat(repeat, language):
            return kept[:-length]
    return kept


def _may_repeat(words: Sequence[str], language: Language) -> bool:
    """Digits and spelled letters repeat in earnest."""
    numbers = language.numbers
    if len(words) == 1 and (words[0] in language.doubled or (len(words[0]) == 1 and words[0] not in "aei")):
        return True
    counts = (numbers.parts(word) and word not in numbers.one[1:] for word in words)
    return any(counts) or any(word[0].isdigit() or word == numbers.digit_zero for word in words)


def spoken(text: str, language: Language) -> list[str]:
    """The tokens to translate, in their own case."""
    tokens = tokenise(text, language)
    tokens = [tokens[at] for at in fluent(tokens, language)]
    return [word for token in tokens for word in language.expansions.get(token.lower(), token).split()]


def sentences(tokens: Sequence[str]) -> list[list[str]]:
    found: list[list[str]] = []
    for token in tokens:
        if not found or (found[-1][-1] in STOPS and (is_word(token) or token in "¿¡")):
            found.append([])
        found[-1].append(token)
    return found
