"""Turns the words of a concept into its value: a date, an hour, a number, a choice or a text."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from wozline.translation.text import Slot
from wozline.translation.text.categories import HOUR, MONTH, NUMBER, WEEKDAY, disjoint, find_values
from wozline.translation.text.language import rules
from wozline.understanding.concepts import Concepts, value_words
from wozline.understanding.labelled import Span
from wozline.understanding.phrases import Phrases
from wozline.understanding.words import split, word_spans

Value = int | float | str | None

NO_MONTH = "XX"
LEAP_YEAR = 2000
NEARBY = 3  # words on each side of an hour that may say which half of the day it is in
HALF_A_MONTH = 15  # days
MOST_UNITS = 400  # days or weeks from today
LONGEST_NUMBER = 15  # digits


class ValueReader:
    def __init__(self, concepts: Concepts, language: str) -> None:
        self._concepts, self._code, self._language = concepts, language, rules(language)
        self._said = said = value_words(language)
        self._days, self._holidays = Phrases(said.days_ahead.items()), Phrases(said.holidays.items())
        self._hours, self._counts = Phrases(said.hours.items()), Phrases(said.counts.items())
        self._multiples = Phrases(said.multiples.items())
        self._units = Phrases([*said.multiples.items(), *((word, 1) for word in said.day)])
        self._short_months = Phrases((name, at) for at, name in enumerate(said.short_months, 1))
        self._sides = Phrases(said.sides.items())
        self._replacing = Phrases((phrase, None) for phrase in said.replacing)
        # Each part of the day, with the hours that it moves to the second half.
        parts = [(said.morning, range(0)), (said.afternoon, range(1, 12)), (said.night, range(7, 13))]
        self._day_parts = Phrases((phrase, late) for phrases, late in parts for phrase in phrases)
        self._keys = {
            name: Phrases((phrase, key) for key, phrases in choices.items() for phrase in phrases)
            for name, choices in concepts.choices.items()
        }

    def read(self, tokens: Sequence[str], spans: Sequence[Span], today: date) -> list[Value]:
        words = [token.lower() for token in tokens]
        dates = [self._date(words[s.start : s.end], today) for s in spans if s.name in self._concepts.dates]
        whole_dates = iter(_with_months(dates))
        values: list[Value] = []
        for name, start, end in spans:
            if name in self._concepts.dates:
                values.append(next(whole_dates))
            elif name in self._concepts.hours:
                around = [*words[start : end + NEARBY], ".", *words[max(0, start - NEARBY) : start]]
                values.append(self._hour(words[start:end], around))
            elif name in self._concepts.numbers:
                values.append(self._number(words[start:end]))
            elif name in self._keys:
                values.append(found.key if (found := self._keys[name].first(words[start:end])) else None)
            else:
                values.append(" ".join(tokens[start:end]).replace("' ", "'"))
        return values

    def read_text(self, text: str, spans: Sequence[tuple[str, int, int]], today: date) -> list[Value]:
        """For spans of characters, as a person marks them."""
        words = split(text, self._code)
        return self.read([word.text for word in words], word_spans(words, spans), today)

    def replaced(self, tokens: Sequence[str], spans: Sequence[Span]) -> list[bool]:
        """Which of two values of a concept is put aside: "the tenth instead of the third"."""
        words, uses = [token.lower() for token in tokens], Counter(span.name for span in spans)
        starts = set()
        for found in self._replacing.all(words):
            starts.add(at := found.end)
            while at < len(words) and words[at] in self._said.linking:
                starts.add(at := at + 1)
        return [uses[span.name] > 1 and span.start in starts for span in spans]

    def _slots(self, words: Sequence[str], *kinds: str) -> list[Slot]:
        # "o'clock" is two words here and one in the language's rules, and 7pm is one here.
        parts = re.sub(r"(?<=\d)(?=[ap]m\b)", " ", " ".join(words).replace("o' c", "o'c")).split()
        found = disjoint(slot for slot in find_values(parts, self._language) if slot.kind in kinds)
        return sorted((s for s in found if len(s.value) <= LONGEST_NUMBER), key=lambda slot: slot.start)

    def _date(self, words: Sequence[str], today: date) -> str | None:
        slots = self._slots(words, NUMBER, MONTH, WEEKDAY)
        said = {slot.kind: int(slot.value) for slot in reversed(slots) if slot.value.isdecimal()}
        if month := self._short_months.first(words):
            said.setdefault(MONTH, month.key)
        unit = self._units.first(words)
        if (
            unit
            and (side := self._sides.first(words))
            and 0 < (count := self._count(words) or 0) < MOST_UNITS
        ):
            return f"{today + timedelta(side.key * unit.key * count):%m-%d}"
        if NUMBER in said and not self._multiples.first(words):
            day = _calendar_day(said.get(MONTH, 1), said[NUMBER])
            return day if MONTH in said or not day else NO_MONTH + day[2:]
        if WEEKDAY in said:
            return f"{today + timedelta((said[WEEKDAY] - today.isoweekday() - 1) % 7 + 1):%m-%d}"
        if near := self._days.first(words):
            return f"{today + timedelta(near.key):%m-%d}"
        return holiday.key if (holiday := self._holidays.first(words)) else None

    def _hour(self, words: Sequence[str], around: Sequence[str]) -> str | None:
        if named := self._hours.first(words):
            words = [*words[: named.start], str(named.key), *words[named.end :]]
        # A recogniser writes 7.30 as 7,30 or 7 30 too.
        words = re.sub(r"\b(\d\d?)[, ]([0-5]\d)\b", r"\1:\2", " ".join(words)).split()
        slots = self._slots(words, HOUR) or self._slots(words, NUMBER)
        if not slots or not (clock := re.fullmatch(r"(\d\d?):?([0-5]\d)?", slots[0].value)):
            return None
        hour, part = int(clock[1]), self._day_parts.first([word.lstrip("0123456789:.") for word in around])
        if part and not named and hour in part.key:
            hour += 12
        return f"{hour % 24:02}:{clock[2] or '00'}" if hour <= 24 else None

    def _number(self, words: Sequence[str]) -> int | float | None:
        """Two weeks make fourteen."""
        if (count := self._count(words)) is None:
            return None
        total = count * (multiple.key if (multiple := self._multiples.first(words)) else 1)
        return int(total) if total == int(total) else total

    def _count(self, words: Sequence[str]) -> float | None:
        """Two adults and a child make three."""
        if named := self._counts.first(words):
            return named.key
        # A recogniser may write a room's number as it is said, in pieces: 3 0 5.
        words = re.sub(r"(?<=\d)(?<!00) (?=\d)", "", " ".join(words)).split()
        counts = [float(slot.value) for slot in self._slots(words, NUMBER)]
        counts += [1 for word in words if word in self._said.one]
        return sum(counts) if counts else None


def _with_months(dates: Sequence[str | None]) -> list[str | None]:
    """In "from the 3rd to the 10th of May" one month serves both; "from the 28th to the 3rd" crosses one."""
    known = [(at, int(day[:2]), int(day[3:])) for at, day in enumerate(dates) if day and day[:2] != NO_MONTH]
    whole = list(dates)
    for at, said in enumerate(dates):
        if known and said and said[:2] == NO_MONTH:
            _, other, month, other_day = min((abs(one[0] - at), *one) for one in known)
            day, side = int(said[3:]), 1 if at > other else -1
            month += side * (side * (other_day - day) > HALF_A_MONTH)
            whole[at] = _calendar_day((month - 1) % 12 + 1, day) or said
    return whole


def _calendar_day(month: int, day: int) -> str | None:
    return f"{month:02}-{day:02}" if 1 <= day <= monthrange(LEAP_YEAR, month)[1] else None
