"""scenarios.toml: a study's tasks, their subtasks, the slots that those fill, and what limits them."""

import functools
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from wozline.config.section import Section, read_toml
from wozline.errors import WozlineError, did_you_mean

FILE = "scenarios.toml"
READ = "read"  # the task, and the condition, of a read passage
MOST_VALUES = 10_000

Value = str | int
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]
Lines = Annotated[tuple[str, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
Limits = dict[Name, tuple[Value, ...]]

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_TERM = re.compile(r"([a-z][a-z0-9_-]*)(?:\+([a-z][a-z0-9_-]*))?(\?)?")
_YEAR = tuple(f"{date(2001, 1, 1) + timedelta(days):%m-%d}" for days in range(365))


class Term(NamedTuple):
    """One thing on a card. Its name is a slot, an icon, or a sign with no letters."""

    name: str
    overlay: str | None = None
    asked: bool = False

    @property
    def is_sign(self) -> bool:
        return not any(map(str.isalpha, self.name))


class Picture(Section):
    icon: Lines = Field((), max_length=3)
    above: Lines = Field((), max_length=4)  # small icons over the main ones


class Choice(Picture):
    icon: Lines = Field(min_length=1, max_length=3)
    text: str = Field(min_length=1)
    only: Limits = {}


class Slot(Picture):
    kind: Literal["choice", "name", "date", "hour", "count", "number"] | None = None
    concept: Name | None = None
    choices: dict[Name, Choice] = {}
    names: tuple[Annotated[str, Field(min_length=1, max_length=24)], ...] = ()
    range: tuple[int, int] | None = None
    step: int | None = Field(None, ge=1)
    unit: str = Field("", max_length=4)
    like: Name | None = None
    offset: tuple[int, int] | None = None

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        if self.like:
            if own := self.model_fields_set - {"like", "offset", "concept", "icon", "above"}:
                raise ValueError(f"a slot that is like another takes its {min(own)} from that one.")
            return self
        if self.kind is None or self.offset:
            raise ValueError("a slot needs a kind, or like. Only a slot with like can have an offset.")
        needed = {"choice": "choices", "name": "names", "count": "range", "number": "range"}.get(self.kind)
        if needed and not getattr(self, needed):
            raise ValueError(f"a slot of kind {self.kind} needs {needed}.")
        if self.range and not 0 <= self.range[1] - self.range[0] < MOST_VALUES * (self.step or 1):
            raise ValueError(f"range must be [lowest, highest], with at most {MOST_VALUES:,} values.")
        return self

    @functools.cached_property
    def values(self) -> tuple[Value, ...]:
        if self.kind == "date":
            return _YEAR
        if self.kind == "hour":
            return tuple(f"{at // 60:02}:{at % 60:02}" for at in range(0, 24 * 60, self.step or 15))
        if self.range:
            return tuple(range(self.range[0], self.range[1] + 1, self.step or 1))
        return tuple(self.choices or dict.fromkeys(self.names))

    @functools.cached_property
    def rank(self) -> dict[Value, int]:
        return {value: rank for rank, value in enumerate(self.values)}

    @property
    def is_ordered(self) -> bool:
        return self.kind not in ("choice", "name")

    def within(self, value: Value, limit: tuple[Value, ...]) -> bool:
        """A limit lists the choices that it allows, or else the lowest and the highest value."""
        if self.is_ordered:
            return self.rank[limit[0]] <= self.rank[value] <= self.rank[limit[1]]
        return value in limit


class Subtask(Section):
    card: Lines = Field(min_length=1, max_length=3)
    text: str = Field(min_length=1, max_length=400)
    only: Limits = {}

    @model_validator(mode="after")
    def _card_has_no_words(self) -> Self:
        for row in self.card:
            if not 1 <= len(row.split()) <= 7:
                raise ValueError("a row of a card holds one to seven things.")
            for word in row.split():
                if not (_TERM.fullmatch(word) or (Term(word).is_sign and len(word) <= 6)):
                    raise ValueError(f'"{word}" on the card is no slot, icon or short sign.')
        return self

    @functools.cached_property
    def rows(self) -> list[list[Term]]:
        def term(word: str) -> Term:
            parts = _TERM.fullmatch(word)
            return Term(parts[1], parts[2], bool(parts[3])) if parts else Term(word)

        return [[term(word) for word in row.split()] for row in self.card]


class Task(Section):
    icon: str
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")
    crossed: bool = False  # its cards are crossed out
    subtasks: dict[Name, Subtask] = Field(min_length=1)


class Reading(Section):
    per_speaker: int = Field(0, ge=0)
    passages: dict[Name, Annotated[str, Field(min_length=1, max_length=400)]] = {}


class Dates(Section):
    """How the written form gives a date."""

    form: str = "{day}/{month}"
    months: tuple[str, ...] = Field(tuple(map(str, range(1, 13))), min_length=12, max_length=12)


class TaskModel(Section):
    per_speaker: int = Field(10, ge=1, le=50)
    conditions: tuple[Literal["visual", "written"], ...] = Field(("visual",), min_length=1)
    seed: int = 0
    dates: Dates = Dates()
    reading: Reading = Reading()
    declared: dict[Name, Slot] = Field({}, alias="slots")
    tasks: dict[Name, Task] = Field(min_length=1)

    @functools.cached_property
    def slots(self) -> dict[str, Slot]:
        """In the order in which they are filled, each with its concept and all that it inherits."""
        slots: dict[str, Slot] = {}
        for name, slot in self.declared.items():
            inherited = slots[slot.like] if slot.like else slot
            own = {"concept": inherited.concept or name, "offset": None} | slot.model_dump(exclude_unset=True)
            own.pop("choices", None)
            slots[name] = inherited.model_copy(update=own)
        return slots

    @property
    def subtasks(self) -> list[tuple[str, str]]:
        return [(name, subtask) for name, task in self.tasks.items() for subtask in task.subtasks]

    def slots_of(self, subtask: Subtask) -> list[str]:
        shown = {term.name for row in subtask.rows for term in row}
        return [name for name in self.declared if name in shown]


def load_task_model(folder: Path) -> TaskModel:
    """Quick when called again, unless the file has changed."""
    path = folder / FILE
    if not path.is_file():
        raise WozlineError(f"{path} does not exist, so the study has no scenarios.")
    stat = path.stat()
    return _loaded(path, (stat.st_mtime_ns, stat.st_size))


@functools.lru_cache(maxsize=4)
def _loaded(path: Path, _version: tuple[int, int]) -> TaskModel:
    model = read_toml(path, TaskModel)
    if faults := [*_unknown_likes(model)] or [*_slot_faults(model), *_task_faults(model)]:
        raise WozlineError("\n".join(f"{FILE}: {fault}" for fault in faults))
    return model


def _unknown_likes(model: TaskModel) -> Iterator[str]:
    earlier: list[str] = []
    for name, slot in model.declared.items():
        if slot.like and slot.like not in earlier:
            hint = did_you_mean(slot.like, earlier)
            yield f'slots.{name} is like "{slot.like}", which is no slot above it.{hint}'
        earlier.append(name)


def _slot_faults(model: TaskModel) -> Iterator[str]:
    for number, (name, slot) in enumerate(model.declared.items()):
        if slot.offset and not model.slots[name].is_ordered:
            yield f"slots.{name} has an offset, but its values have no order."
        later = dict(list(model.slots.items())[number + 1 :])
        for key, choice in slot.choices.items():
            yield from _limit_faults(f"slots.{name}.choices.{key}", choice.only, later, "slot below it")


def _task_faults(model: TaskModel) -> Iterator[str]:
    if READ in model.tasks:
        yield f"tasks.{READ} has the name that read passages go by. Choose another."
    if model.reading.per_speaker > min(model.per_speaker, len(model.reading.passages)):
        yield "reading.per_speaker is more than the passages listed, or than a speaker's scenarios."
    for task, name in model.subtasks:
        place, subtask = f"tasks.{task}.subtasks.{name}", model.tasks[task].subtasks[name]
        shown = {slot: model.slots[slot] for slot in model.slots_of(subtask)}
        yield from _limit_faults(place, subtask.only, shown, "slot on its card")
        # The two forms must say the same, or comparing them would mean nothing.
        for slot in sorted(set(PLACEHOLDER.findall(subtask.text)) ^ set(shown)):
            if slot in shown:
                yield f"{place} shows {slot} on its card, but its text has no {{{slot}}}."
            else:
                yield f"{place} has {{{slot}}} in its text, but not on its card.{did_you_mean(slot, shown)}"


def _limit_faults(place: str, limits: Limits, slots: dict[str, Slot], kind: str) -> Iterator[str]:
    for name, limit in limits.items():
        if name not in slots:
            yield f'{place} limits "{name}", which is no {kind}.{did_you_mean(name, slots)}'
            continue
        slot = slots[name]
        if slot.is_ordered and len(limit) != 2:
            yield f"{place} must limit {name} as [lowest, highest]."
        for value in limit:
            if value not in slot.rank:
                hint = did_you_mean(str(value), map(str, slot.values))
                yield f"{place} limits {name} to {value!r}, which is not one of its values.{hint}"
