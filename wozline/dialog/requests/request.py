"""One request as it is filled in: its values, and the form that they make it."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from wozline.dialog.requests.calendar import is_date, is_same, lacks_month, next_day
from wozline.dialog.requests.forms import CallType, Form, Forms, Value
from wozline.dialog.requests.placing import GUESSED, Placing
from wozline.dialog.requests.reading import NO, Reader, Said


class Request:
    def __init__(self, forms: Forms, reader: Reader, today: date, call_type: str, confidence: float) -> None:
        self._forms, self._reader, self._today = forms, reader, today
        self.type, self.confidence = call_type, confidence
        self.held: dict[str, tuple[Value, float]] = {}  # each slot's value and confidence
        self.topics: set[str] = set()
        self.corrected: Counter[str] = Counter()
        self._chosen: str | None = None  # a form that fits whatever its conditions

    @property
    def kind(self) -> CallType:
        return self._forms.types[self.type]

    @property
    def form_name(self) -> str | None:
        values = {name: value for name, (value, _) in self.held.items()}
        forms = self.kind.forms.items()
        return next(
            (name for name, form in forms if name == self._chosen or form.fits(values, self.topics)), None
        )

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

    def choose(self, form: str) -> None:
        self._chosen, self.topics = form, set()
        self.held = {name: held for name, held in self.held.items() if name in self.kind.forms[form].slots}

    def forget(self, slot: str) -> None:
        """The form stays, even if it was this value that chose it."""
        self._chosen = self.form_name
        self.held.pop(slot, None)

    def take(self, said: Said, asked: str | None = None, *, correcting: bool = False) -> bool:
        """Whether that changed anything."""
        form, form_name, before = self.form, self.form_name, self.values
        if not form:
            self.topics |= said.topics
        slots = [name for name in self._forms.slots if name in (form or self.kind).slots]
        if asked and said.answer != NO:
            # An answer that is misheard must not spoil the values that were given before.
            slots = [name for name in slots if name == asked or name not in self.held]
        placing = Placing(self._forms, self._reader, self._today, said, slots, before, asked)
        for name, mention in list(placing.placed()):
            self.put(name, mention.value, mention.confidence)
        if correcting and form and before == self.values:
            any(self.put(name, value, GUESSED) for name, value in placing.bare_corrections())
        self._settle_half_of_day(self.held.keys() - before.keys() - self.corrected.keys())
        return (form_name, before) != (self.form_name, self.values)

    def put(self, name: str, value: Value | None, confidence: float) -> bool:
        """Whether the slot can hold that."""
        if value is None or not self._forms.slots[name].can_hold(value):
            return False
        family = self._forms.family(name, self.values)
        if lacks_month(value):
            value, confidence = self._with_month(value, (name, *family)), GUESSED
        if name in self.held and self.held[name][0] == value:
            return True
        corrects = name in self.held
        self.corrected.update([name] * corrects)
        self.held[name] = value, confidence
        if not any(self._forms.slots[one].may_equal for one in (name, *family)):
            # Nobody changes a thing into itself, and a second correction may have been meant for the twin.
            again = corrects and self.corrected[name] == self._forms.keypad.after
            for twin in family:
                if twin != name and (again or self.held[twin][0] == value):
                    self.forget(twin)
        return True

    def doubt(self, said: Said) -> bool:
        """A value that is refused and then heard again is being misheard. Whether there is just one."""
        values = self.values
        again = [name for name in values if any(is_same(one.value, values[name]) for one in said.mentions)]
        if len(again) == 1:
            for name in self._forms.family(again[0], values):
                self.corrected[name] += self._forms.keypad.after
                self.forget(name)
        return len(again) == 1

    def _with_month(self, day: Value, like: Iterable[str]) -> str:
        """That of the value which it corrects or follows, or else the next month that has such a day."""
        guesses = (str(self.held[name][0])[:2] + str(day)[2:] for name in like if name in self.held)
        return next(filter(is_date, guesses), f"{next_day(day, self._today):%m-%d}")

    def _settle_half_of_day(self, fresh: Iterable[str]) -> None:
        """A table at eight is in the evening. A caller who corrects that is taken at their word."""
        if (form := self.form) and form.hours:
            for name in fresh:
                if self._forms.slots[name].kind == "hour":
                    hour, minutes = str(self.held[name][0]).split(":")
                    if form.hours[0] <= (later := f"{int(hour) + 12}:{minutes}") <= form.hours[1]:
                        self.held[name] = later, GUESSED
