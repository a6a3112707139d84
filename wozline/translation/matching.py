"""Reuses a translated sentence for the same one with other names, numbers, dates or hours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wozline.translation.text import Slot, analyse, render
from wozline.translation.text.categories import CATEGORIES, HOUR, NAME, NUMBER
from wozline.translation.text.language import rules

MEANINGFUL = re.compile(r"[\w€$£%]")
HALF_OF_DAY = re.compile(r"\s*[ap]\.?m\b", re.IGNORECASE)


class Adapted(NamedTuple):
    text: str
    sure: bool


def wording(text: str, language: str) -> str:
    """The same for sentences that differ only in case, punctuation, fillers or the spelling of numbers."""
    sentence = analyse(text.lower(), language)
    values = (_kind(slot) + _value(slot) for slot in sentence.slots)
    words = (next(values) if token in CATEGORIES else token for token in sentence.tokens)
    return " ".join(word for word in words if MEANINGFUL.search(word))


def pattern(text: str, language: str) -> str:
    """The same for sentences that differ in their values too."""
    # Each value becomes a word that starts with a vowel, so every article before it elides alike.
    words = {slot: "a" + _kind(slot).strip("$") for slot in analyse(text, language).slots}
    return wording(_rewritten(text, words, language), language)


def adapt(source: str, target: str, text: str, languages: tuple[str, str]) -> Adapted | None:
    """`target` translates `source`. Make it translate `text`, which has the same wording or pattern."""
    sure = {source.rstrip()[-1:], text.rstrip()[-1:]} != {".", "?"}  # or one asks what the other states
    if wording(source, languages[0]) == wording(text, languages[0]):
        return Adapted(target, sure)
    before, after = (analyse(sentence, languages[0]).slots for sentence in (source, text))
    if list(map(_kind, before)) != list(map(_kind, after)):
        return None
    changes: dict[tuple[str, str], list[Slot]] = {}
    for old, new in zip(before, after, strict=True):
        changes.setdefault((_kind(old), _value(old)), []).append(new)
    written: dict[Slot, str] = {}
    for (kind, value), slots in changes.items():
        values = set(map(_value, slots))
        if values == {value}:
            continue
        places = _places(kind, value, target, languages[1], taken=[v for _, v in changes])
        if len(values) == 1 and 0 < len(places) <= len(slots):
            slots = slots[: len(places)]
        elif len(places) != len(slots):
            return None
        elif kind == NUMBER:
            sure = False  # "2 rooms for 2 nights" may have been translated in either order
        for place, slot in zip(places, slots, strict=True):
            if (filling := _filling(place, value, slot, target, languages[1])) is None:
                return None
            written[place] = filling
    return Adapted(_rewritten(target, written, languages[1]), sure)


def _kind(slot: Slot) -> str:
    """A whole hour is said as a bare number, so hours and numbers stand in for each other."""
    return NUMBER if slot.kind == HOUR else slot.kind


def _value(slot: Slot) -> str:
    return slot.value.removesuffix(":00")


def _places(kind: str, value: str, target: str, language: str, taken: Sequence[str]) -> list[Slot]:
    """Where a translation holds a value of its source."""
    if kind == NAME:
        # Searched for as text, since a name that opens a sentence is no slot.
        found = re.finditer(rf"\b{re.escape(value)}\b", target)
        return [Slot(NAME, value, "copy", *match.span()) for match in found]
    slots = [slot for slot in analyse(target, language).slots if _kind(slot) == kind]
    slots += [Slot(NUMBER, m[1], "digits", *m.span(1)) for m in re.finditer(r"(?<!\S)(\d+)[ap]m\b", target)]
    same = [slot for slot in slots if _value(slot) == value]
    if same or kind != NUMBER or (afternoon := _afternoon(value)) in taken:
        return sorted(same, key=lambda slot: slot.start)
    clock_times = (slot for slot in slots if slot.category == HOUR or HALF_OF_DAY.match(target, slot.end))
    return [slot for slot in clock_times if _value(slot) == afternoon]


def _afternoon(value: str) -> str | None:
    """19:30 as 7:30. None for what is not an hour after noon."""
    hour, colon, minutes = value.partition(":")
    return f"{int(hour) - 12}{colon}{minutes}" if re.fullmatch(r"1[3-9]|2[0-3]", hour) else None


def _filling(place: Slot, old: str, new: Slot, target: str, language: str) -> str | None:
    """The new value, written as the translation wrote the old one. None where it would not fit."""
    value, category, form = _value(new), place.category, place.form
    if _value(place) != old:
        if not (value := _afternoon(value) or ""):
            return None
    elif HALF_OF_DAY.match(target, place.end) and _afternoon(value):
        return None
    if category == HOUR and ":" not in value:
        if not re.fullmatch(r"1?\d|2[0-4]", value):
            return None
        value += ":00"
    elif category != HOUR and _kind(new) == NUMBER and ":" in value:
        category, form = HOUR, "clock"
    text = render(category, value, form, language)
    return text[0].upper() + text[1:] if target[place.start].isupper() else text


def _rewritten(text: str, written: dict[Slot, str], language: str) -> str:
    for slot in sorted(written, key=lambda slot: -slot.start):
        text = text[: slot.start] + written[slot] + text[slot.end :]
    for wrong, right in rules(language).mends:
        text = re.sub(wrong, right, text)
    return text
