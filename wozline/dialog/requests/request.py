"""One request as it is filled in: which words go to which slot, and which form that makes it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta

from wozline.dialog.requests.forms import CallType, Form, Forms, Value
from wozline.dialog.requests.reading import Mention, Reader, Said, find
from wozline.understanding.values import LEAP_YEAR, NO_MONTH

_GUESSED = 0.0  # the confidence of what was not said in so many words


class Request:
    def __init__(self, forms: Forms, reader: Reader, today: date, call_type: str, confidence: float) -> None:
        self._forms, self._reader, self._today = forms, reader, today
        self.type, self.confidence = call_type, confidence
        self.held: dict[str, tuple[Value, float]] = {}  # each slot's value and confidence
        self.topics: set[str] = set()
        self.chosen: str | None = None  # the form that the caller picked from a menu
        self.corrected: Counter[str] = Counter()

    @property
    def kind(self) -> CallType:
        return self._forms.types[self.type]

    @property
    def form_name(self) -> str | None:
        values = {name: value for name, (value, _) in self.held.items()}
        fitting = (name for name, form in self.kind.forms.items() if form.fits(values, self.topics))
        return next(fitting, self.chosen)

    @property
    def form(self) -> Form | None:
        return self.kind.forms.get(self.form_name or "")

    @property
    def values(self) -> dict[str, Value]:
        """Those that are read back."""
        slots = form.slots if (form := self.form) else self.held
        return {name: self.held[name][0] for name in slots if name in self.held}

    @property
    def sure(self) -> bool:
        doubts = [self.confidence, *(self.held[name][1] for name in self.values)]
        return min(doubts) >= self._forms.sure and not self.corrected

    def forget(self, slot: str) -> None:
        """The form stays, even if it was this value that chose it."""
        self.chosen = self.form_name
        self.held.pop(slot, None)

    def take(self, said: Said, asked: str | None = None, *, correcting: bool = False) -> bool:
        """Whether that changed anything."""
        before = self.form_name, self.values
        if not (form := self.form):
            self.topics |= said.topics
        slots = [name for name in self._forms.slots if name in (form.slots if form else self.kind.slots)]
        mentions = self._with_length_of_stay(said, slots)
        if asked and asked in slots:
            mentions = self._with_bare_answer(said, mentions, asked)
        self._place_all(said, mentions, slots, asked)
        if correcting and form and before[1] == self.values:
            self._place_bare_correction(said, form)
        self._settle_half_of_day(set(self.held) - set(before[1]) - set(self.corrected))
        return before != (self.form_name, self.values)

    def put(self, name: str, value: Value | None, confidence: float) -> bool:
        """Whether the slot can hold that."""
        slot = self._forms.slots[name]
        if value is None or not self._can_hold(name, value):
            return False
        if slot.kind == "date" and str(value).startswith(NO_MONTH):
            value, confidence = self._with_month(name, int(str(value)[-2:])), _GUESSED
        if name not in self.held or self.held[name][0] != value:
            self.corrected.update([name] if name in self.held else [])
            self.held[name] = value, confidence
        for twin in self._family(name, self.values):
            if twin != name and self.held[twin][0] == value:
                self.forget(twin)  # Nobody changes a thing into itself.
        return True

    def _can_hold(self, name: str, value: Value) -> bool:
        slot = self._forms.slots[name]
        if slot.kind == "number":
            return isinstance(value, int) and slot.range[0] <= value <= slot.range[1]
        return (
            value in slot.choices or bool(slot.other) if slot.kind == "choice" else is_valid(slot.kind, value)
        )

    def _family(self, name: str, among: Collection[str]) -> list[str]:
        """The slot and its twin, the old before the new."""
        slots = self._forms.slots
        first = slots[name].like or name
        return [other for other in slots if other in among and first in (other, slots[other].like)]

    def _place_all(
        self, said: Said, mentions: Sequence[Mention], slots: list[str], asked: str | None
    ) -> None:
        families: dict[tuple[str, ...], list[Mention]] = {}
        for mention in mentions:
            takers = [name for name in slots if self._forms.slots[name].concept == mention.concept]
            name, read = self._taker(said, mention, sorted(takers, key=lambda name: name != asked), asked)
            if name:
                same = families.setdefault(tuple(self._family(name, slots)), [])
                same += [read] if all(read.value != other.value for other in same) else []
        for family, theirs in families.items():
            for name, mention in self._shared_out(said, family, theirs, asked):
                self.put(name, mention.value, mention.confidence)

    def _taker(
        self, said: Said, mention: Mention, takers: list[str], asked: str | None
    ) -> tuple[str | None, Mention]:
        slots, words = self._forms.slots, said.text[mention.start : mention.end]
        for name in takers:
            value = mention.value
            if value is not None and (value in slots[name].choices or slots[name].kind != "choice"):
                return (name if self._can_hold(name, value) else None), mention
        for name in takers:
            if (value := self._reader.as_value(words, slots[name], self._today)) is not None:
                return name, replace(mention, value=value, confidence=_GUESSED)
        # Unknown words may be a known thing misheard, so only clear or repeated ones are taken as they are.
        for name in takers:
            fresh = name not in self.held and (name == asked or mention.confidence >= self._forms.sure)
            if slots[name].other and fresh:
                return name, replace(mention, value=mention.value or words, confidence=_GUESSED)
        return None, mention

    def _shared_out(
        self, said: Said, family: Sequence[str], mentions: list[Mention], asked: str | None
    ) -> list[tuple[str, Mention]]:
        old, new = family[0], family[-1]
        held = {name: self.held[name][0] for name in family if name in self.held}
        choices = self._forms.slots[old].choices
        mentions = [one for one in mentions if one.value in choices] or mentions
        # In "not the third, the tenth" the caller names what they take back.
        if len(mentions) > 1 and (old == new or len(held) == 2):
            mentions = [one for one in mentions if not _same(one.value, held.get(new))] or mentions
        if old == new:
            mentions = [one for one in mentions if not one.replaced] or mentions
            first, last = mentions[0], mentions[-1]
            return [(old, first if choices and not held else last)]
        first, last = mentions[0], mentions[-1]
        if first is not last:
            swapped = self._leaning(said, first, family) > self._leaning(said, last, family)
            return list(zip((new, old) if swapped else (old, new), (first, last), strict=True))
        if asked in family:
            return [(str(asked), last)]
        if any(_same(last.value, value) for value in held.values()):
            return []
        if leaning := self._leaning(said, last, family):
            return [(new if leaning > 0 else old, last)]
        if len(held) == 2 and self.corrected[new]:
            # Taking it for the new value has been tried, so both are asked for.
            self.forget(old)
            self.forget(new)
            return []
        return [(new if old in held else old, last)]

    def _leaning(self, said: Said, mention: Mention, family: Sequence[str]) -> int:
        """1 where the nearest cue before it is the new value's, -1 for the old one's, else 0."""
        cues = [
            (match.end(), len(match[0]), side)
            for name, side in ((family[0], -1), (family[-1], 1))
            for match in find(self._forms.slots[name].after, said.text)
            if _since_previous(said, mention) <= match.start() <= mention.start
        ]
        return -1 if mention.replaced else max(cues, default=(0, 0, 0))[2]

    def _with_bare_answer(self, said: Said, mentions: list[Mention], asked: str) -> list[Mention]:
        """A lone "three" answers the question, whatever the model took it for."""
        slot = self._forms.slots[asked]
        if any(one.concept == slot.concept and one.value is not None for one in mentions):
            return mentions
        if mentions and (
            said.answer == "no" or any(is_valid("date", one.value, whole=True) for one in mentions)
        ):
            return mentions
        if (value := self._reader.as_value(said.text, slot, self._today)) is None:
            return mentions
        confidence = _GUESSED if slot.kind == "choice" or said.other_words > 2 else said.weakest
        return [Mention(str(slot.concept), value, 0, len(said.text), confidence)]

    def _place_bare_correction(self, said: Said, form: Form) -> None:
        slots = {name: self._forms.slots[name] for name in form.slots}
        if any(one.concept == slot.concept and one.value for one in said.mentions for slot in slots.values()):
            return
        numeric = [name for name, slot in slots.items() if slot.kind != "choice"]
        cued = [name for name in numeric if find(slots[name].after, said.text)] or numeric
        for name in (*(cued if len(cued) == 1 else ()), *(name for name in slots if name not in numeric)):
            if self.put(name, self._reader.as_value(said.text, slots[name], self._today), _GUESSED):
                return

    def _with_length_of_stay(self, said: Said, slots: list[str]) -> list[Mention]:
        mentions = list(said.mentions)
        dates = [one for one in mentions if is_valid("date", one.value, whole=True)]
        for slot in map(self._forms.slots.__getitem__, slots):
            if (
                slot.until
                and len(dates) == 2
                and sum(self._forms.slots[s].kind == "date" for s in slots) == 1
            ):
                start, end = dates
                if any(start.end <= cue.start() <= end.start for cue in find(slot.until, said.text)):
                    days = (self._next(str(end.value), first := self._next(str(start.value))) - first).days
                    mentions[mentions.index(end)] = replace(end, concept=str(slot.concept), value=days)
                    break
        return mentions

    def _with_month(self, name: str, day: int) -> str:
        """That of the value which it corrects or follows, or else the next month that has such a day."""
        known = [
            self.held[other][0] for other in (name, *self._family(name, self.held)) if other in self.held
        ]
        if known and is_valid("date", guess := f"{str(known[0])[:2]}-{day:02}"):
            return guess
        return f"{self._next(f'-{day:02}'):%m-%d}"

    def _next(self, ending: str, since: date | None = None) -> date:
        days = ((since or self._today) + timedelta(ahead) for ahead in range(8 * 366))
        return next(day for day in days if day.isoformat().endswith(ending))

    def _settle_half_of_day(self, fresh: Collection[str]) -> None:
        """A table at eight is in the evening. A caller who corrects that is taken at their word."""
        if (form := self.form) and form.hours:
            for name in fresh:
                if self._forms.slots[name].kind == "hour":
                    hour, minutes = str(self.held[name][0]).split(":")
                    if form.hours[0] <= (later := f"{int(hour) + 12}:{minutes}") <= form.hours[1]:
                        self.held[name] = later, _GUESSED


def is_valid(kind: str | None, value: Value | None, *, whole: bool = False) -> bool:
    """Whether it is a date or an hour. A `whole` date has its month."""
    text = str(value) if whole else str(value).replace(NO_MONTH, "01")
    if len(text) != 5 or text[2] != ("-" if kind == "date" else ":") or not (text[:2] + text[3:]).isdecimal():
        return False
    if kind == "hour":
        return int(text[:2]) < 24 and int(text[3:]) < 60
    try:
        date(LEAP_YEAR, int(text[:2]), int(text[3:]))
    except ValueError:
        return False
    return True


def _same(said: Value | None, held: Value | None) -> bool:
    return said == held or (str(said).startswith(NO_MONTH) and str(said)[2:] == str(held)[2:])


def _since_previous(said: Said, mention: Mention) -> int:
    ends = (one.end for one in said.mentions if one.concept == mention.concept and one.end <= mention.start)
    return max(ends, default=0)
