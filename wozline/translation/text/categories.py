"""Finds numbers, hours, dates and names in a sentence, and writes their values in another language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from wozline.translation.text.language import Language, rules, unaccented
from wozline.translation.text.tokens import STOPS, fluent, is_word, tidy_token, token_pattern

NUMBER, ORDINAL, HOUR, MONTH, WEEKDAY, NAME = "$NUMBER", "$ORDINAL", "$HOUR", "$MONTH", "$WEEKDAY", "$NAME"
CATEGORIES = (NUMBER, ORDINAL, HOUR, MONTH, WEEKDAY, NAME)
SHORTEST_CODE = 3  # digits, in a number that is said in pieces
UNHYPHENATED = "-unhyphenated"


class Slot(NamedTuple):
    category: str
    value: str  # the same in every language
    form: str  # how it was written
    start: int
    end: int

    @property
    def kind(self) -> str:
        """One language's cardinal is another's ordinal, as in dates."""
        return NUMBER if self.category == ORDINAL else self.category


class Sentence(NamedTuple):
    tokens: tuple[str, ...]
    slots: tuple[Slot, ...]


def analyse(text: str, language: str) -> Sentence:
    """Lower-case tokens with a placeholder for each slot. Slots give their place in `text`."""
    found = list(token_pattern(rules(language)).finditer(text))
    found = [found[at] for at in fluent([tidy_token(match[0]) for match in found], rules(language))]
    tokens = [tidy_token(match[0]) for match in found]
    words = [token.lower() for token in tokens]
    # The word for one doubles as an article, and the words around it are singular.
    values = [slot for slot in find_values(words, rules(language)) if slot[:3] != (NUMBER, "1", "words")]
    taken = {at for slot in values for at in range(slot.start, slot.end)}
    slots = sorted(disjoint([*values, *_names(tokens, taken, rules(language))]), key=lambda slot: slot.start)
    for slot in reversed(slots):
        words[slot.start : slot.end] = [slot.category]
    placed = (s._replace(start=found[s.start].start(), end=found[s.end - 1].end()) for s in slots)
    return Sentence(tuple(words), tuple(placed))


def is_article(slot: Slot, words: Sequence[str], language: Language) -> bool:
    """Whether the slot is a word for one that mostly serves as an article."""
    return slot.end == slot.start + 1 and words[slot.start] in language.numbers.one[1:]


def _names(tokens: Sequence[str], taken: set[int], language: Language) -> Iterator[Slot]:
    start = 0
    for at, token in enumerate([*tokens, "."]):
        opens = not any(map(is_word, tokens[max(0, at - 2) : at])) or tokens[at - 1] in (*STOPS, "¿", "¡")
        if opens or at in taken or not looks_like_name(token) or token.lower() in language.titles:
            if at > start:
                yield Slot(NAME, " ".join(tokens[start:at]).replace("' ", "'"), "copy", start, at)
            start = at + 1


def looks_like_name(token: str) -> bool:
    return token[0].isupper() and len(token) > 1 and not token.startswith("I'")


def disjoint(slots: Iterable[Slot]) -> list[Slot]:
    """The longest slots that do not overlap."""
    chosen, taken = [], set[int]()
    for slot in sorted(slots, key=lambda slot: slot.start - slot.end):
        if taken.isdisjoint(span := range(slot.start, slot.end)):
            taken.update(span)
            chosen.append(slot)
    return chosen


def find_values(words: Sequence[str], language: Language) -> list[Slot]:
    """Every reading of lower-case words as a number, an hour, a month or a weekday. They may overlap."""
    slots: list[Slot] = []
    number_end = pieces_end = 0
    for at, word in enumerate(words):
        if (alone := _word_values(word, language)) is None:
            continue
        if at >= number_end:
            slots += [Slot(*reading, at, at + 1) for reading in alone]
            if number := _spelled_number(words, at, language):
                slots.append(number)
                number_end = number.end
            slots += [Slot(HOUR, value, form, at, end) for value, form, end in language.hours.read(words, at)]
        if at >= pieces_end and (pieces := _in_pieces(words, at, language)):
            slots.append(pieces)
            pieces_end = pieces.end
    return slots


@lru_cache(maxsize=1 << 16)
def _word_values(word: str, language: Language) -> list[tuple[str, str, str]] | None:
    """The category, value and form of each reading of one word, or None where no slot starts with it."""
    if word[0].isdecimal():
        return list(_digit_values(word, language))
    if named := _calendar(language).get(unaccented(word)):
        return [(*named, "words")]
    numbers = language.numbers
    if word in numbers.ranks:
        return [(ORDINAL, str(numbers.ranks[word][0]), numbers.ranks[word][1])]
    return [] if numbers.parts(word) or word in (*language.hours.openers, numbers.digit_zero) else None


def _digit_values(word: str, language: Language) -> Iterator[tuple[str, str, str]]:
    grouping = "." if language.decimal_mark == "," else ","
    suffixes = "|".join(["[°ºª]", *(suffix for _, suffix in language.numbers.ordinal_suffixes)])
    if clock := re.fullmatch(r"([01]?\d|2[0-4])([:.])([0-5]\d)", word):
        yield HOUR, f"{int(clock[1])}:{clock[3]}", "clock" if clock[2] == ":" else "dotted"
    if word.isdecimal():
        yield NUMBER, word, "digits"
    elif language.numbers.cardinals and re.fullmatch(rf"\d{{1,3}}(\{grouping}\d{{3}})+", word):
        yield NUMBER, word.replace(grouping, ""), "digits"
    elif re.fullmatch(r"\d+[.,]\d\d?", word):
        yield NUMBER, word.replace(",", "."), "digits"
    elif ordinal := re.fullmatch(rf"(\d{{1,6}})({suffixes})", word):
        yield ORDINAL, ordinal[1], "digits"


@cache
def _calendar(language: Language) -> dict[str, tuple[str, str]]:
    lists = {MONTH: language.months, WEEKDAY: language.weekdays}
    return {unaccented(w.lower()): (c, str(n)) for c, words in lists.items() for n, w in enumerate(words, 1)}


def _spelled_number(words: Sequence[str], at: int, language: Language) -> Slot | None:
    if rank := language.numbers.ranks.get("-".join(words[at : at + 2]) if at + 1 < len(words) else ""):
        return Slot(ORDINAL, str(rank[0]), rank[1] + UNHYPHENATED, at, at + 2)
    if not (number := language.numbers.read(words, at)):
        return None
    value, end = number
    apart = end > at + 1 and "-" in language.numbers.spell(value) and "-" not in "".join(words[at:end])
    return Slot(NUMBER, str(value), "words" + UNHYPHENATED * apart, at, end)


def _in_pieces(words: Sequence[str], start: int, language: Language) -> Slot | None:
    """A room or telephone number said as several small numbers: three oh five, tre ventuno."""
    numbers, pieces, at = language.numbers, [], start
    while at < len(words) and words[at] not in numbers.one[1:]:
        piece = (0, at + 1) if words[at] == numbers.digit_zero else numbers.read(words, at)
        if not piece or piece[0] >= 100:
            break
        pieces.append(str(piece[0]))
        at = piece[1]
    digits = "".join(pieces)
    return Slot(NUMBER, digits, "one-by-one", start, at) if len(digits) >= SHORTEST_CODE else None


def render(category: str, value: str, form: str, language: str) -> str:
    """A value in the given form, or in digits where the language's rules cannot spell it."""
    known = rules(language)
    if form.endswith(UNHYPHENATED):
        return render(category, value, form.removesuffix(UNHYPHENATED), language).replace("-", " ")
    if category in (MONTH, WEEKDAY):
        names = known.months if category == MONTH else known.weekdays
        return names[int(value) - 1] if names else value
    if category == HOUR:
        return value.replace(":", ".") if form == "dotted" else known.hours.spell(value, form)
    if category == NAME:
        return value
    if not value.isdecimal():
        return value.replace(".", known.decimal_mark)
    if form == "one-by-one" or (form != "digits" and value[0] == "0" and len(value) > 1):
        return known.numbers.spell_digits(value)
    if category == NUMBER:
        return value if form == "digits" or len(value) > 6 else known.numbers.spell(int(value))
    if len(value) < 3 and 0 < int(value) <= len(ranks := known.numbers.ordinals.get(form, [])):
        return ranks[int(value) - 1]
    return value + next((s for ending, s in known.numbers.ordinal_suffixes if re.search(ending, value)), "")
