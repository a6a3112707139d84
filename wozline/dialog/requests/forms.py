"""requests.toml: what callers can ask for, what each request needs, and how it is read back."""

import functools
import re
from collections.abc import Collection, Mapping
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from wozline.config.section import Language, Section
from wozline.dialog.requests.calendar import is_date, is_hour, lacks_month

FILE = "requests.toml"
SUMMARY = "{summary}"
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
OPTIONAL = re.compile(r"\[([^\[\]]*)\]")

Value = str | int
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]
Text = Annotated[str, StringConstraints(max_length=400)]
Phrases = tuple[Annotated[str, StringConstraints(pattern=r"^\w[^*]*\*?$", max_length=80)], ...]
Hour = Annotated[str, StringConstraints(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")]


class Slot(Section):
    kind: Literal["choice", "date", "hour", "number"] | None = None
    like: Name | None = None  # its twin: it is the new value of that slot, or the later one
    may_equal: bool = False  # its twin
    concept: Name | None = None
    ask: str
    label: Text  # in the menu of what to correct
    choices: dict[Text, Text] = {}
    other: Text | None = None  # said for a thing that is none of the choices, which is then accepted
    range: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(le=999_999)]] = (1, 99)
    say: Text = "{}"
    one: Text | None = None
    after: Phrases = ()
    until: Phrases = ()  # a date after one of these ends a stay, whose length is this slot

    def can_hold(self, value: Value) -> bool:
        match self.kind:
            case "number":
                return isinstance(value, int) and self.range[0] <= value <= self.range[1]
            case "date":
                return is_date(value) or lacks_month(value)
            case "hour":
                return is_hour(value)
        return value in self.choices or bool(self.other)


class Form(Section):
    when: tuple[str, ...] = ()
    label: Text | None = None
    summary: Text = ""
    confirm: Text | None = None
    answer: Text | None = None
    ask: dict[Name, str] = {}
    menu: dict[Name, tuple[str, ...]] = {}
    hours: tuple[Hour, Hour] | None = None  # which half of the day is meant

    @functools.cached_property
    def slots(self) -> list[str]:
        return PLACEHOLDER.findall(self.summary)

    @functools.cached_property
    def needs(self) -> list[str]:
        return PLACEHOLDER.findall(OPTIONAL.sub("", self.summary))

    def fits(self, values: Mapping[str, Value], topics: Collection[str]) -> bool:
        facts = {*topics, *values, *(f"{name}={value}" for name, value in values.items())}
        return not self.when or any(facts.issuperset(condition.split()) for condition in self.when)


class CallType(Section):
    label: Text
    which: str | None = None  # the prompt that asks for more, while no form fits
    otherwise: Text = ""  # the answer when none ever does
    confirm: Text = SUMMARY
    answer: Text = SUMMARY
    always_confirm: bool = False
    ask: dict[Name, str] = {}
    declared: dict[Name, Form] = Field(alias="forms", min_length=1)

    @functools.cached_property
    def forms(self) -> dict[str, Form]:
        """Each with what it inherits."""
        return {
            name: form.model_copy(
                update={
                    "confirm": form.confirm or self.confirm,
                    "answer": form.answer or self.answer,
                    "ask": self.ask | form.ask,
                }
            )
            for name, form in self.declared.items()
        }

    @functools.cached_property
    def slots(self) -> set[str]:
        return {slot for form in self.forms.values() for slot in form.slots}


class Ends(Section):
    """The states of dialog.toml that a request leads to."""

    answered: str
    dropped: str
    done: str


class Questions(Section):
    type: str
    confirm: str
    correction: str
    again: Text  # comes before a question that was not answered


class Keypad(Section):
    after: int = Field(2, ge=1, le=5)
    option: Text
    start_over: Text
    confirm: Text
    date: Text
    month_first: bool = False
    hour: Text
    number: Text


class Words(Section):
    """Short answers are told by the model and by these together."""

    yes: Phrases
    no: Phrases
    wrong: Phrases  # after an answer, these tell "no, that is wrong" from "no, nothing else"
    done: Phrases
    repeat: Phrases


class Speech(Section):
    festival: str | None = Field(None, pattern=r"^\w+$")  # the voice that makes missing fragments
    date: Text = "{day} {month}"
    months: tuple[Text, ...] = Field(min_length=12, max_length=12)
    days: dict[int, Text] = {}  # those that are not said as their number
    hour: Text = "{hour} {minutes}"
    full_hour: Text = "{hour}"
    hours: dict[int, Text] = {}
    numbers_up_to: int = Field(31, ge=20, le=999)  # higher ones are joined from round numbers


class Forms(Section):
    language: Language
    sure: float = Field(0.75, ge=0, le=1)
    most_questions: int = Field(20, ge=1, le=50)
    states: Ends
    questions: Questions
    keypad: Keypad
    words: Words
    speech: Speech
    topics: dict[Name, Phrases] = {}
    declared: dict[Name, Slot] = Field({}, alias="slots")
    types: dict[Name, CallType] = Field(min_length=1, max_length=9)

    @functools.cached_property
    def slots(self) -> dict[str, Slot]:
        """Each with its concept and what it inherits."""
        slots: dict[str, Slot] = {}
        for name, slot in self.declared.items():
            first = slots[slot.like] if slot.like else slot
            own = {"concept": first.concept or name, "after": (), "until": ()}
            slots[name] = first.model_copy(update=own | slot.model_dump(exclude_unset=True))
        return slots

    def family(self, name: str, among: Collection[str]) -> tuple[str, ...]:
        """The slot and its twin, the old before the new."""
        first = self.slots[name].like or name
        return tuple(
            other for other, slot in self.slots.items() if other in among and first in (other, slot.like)
        )

    def asked_by(self, prompt: str | None, call_type: str) -> str | None:
        """The slot that a prompt asks for."""
        kind = self.types[call_type]
        asks = [pair for form in kind.forms.values() for pair in form.ask.items()]
        asks += [(name, slot.ask) for name, slot in self.slots.items() if name in kind.slots]
        return next((name for name, ask in asks if ask == prompt), None)
