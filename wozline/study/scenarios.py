"""Makes coherent scenarios that cover a task model evenly."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import TypedDict

from wozline.errors import WozlineError
from wozline.study.tasks import FILE, PLACEHOLDER, READ, Subtask, TaskModel, Value

_TRIES = 200  # at filling a subtask's slots, since an early value may leave none for a later one

Kind = tuple[str, str]  # a task and one of its subtasks


class Filled(TypedDict):
    concept: str
    value: Value
    text: str


@dataclass(frozen=True)
class Draft:
    """A scenario that is nobody's yet."""

    task: str
    subtask: str
    slots: dict[str, Filled]
    text: str


class Dealer:
    """Tasks and subtasks go by least use. Values come from shuffled decks, so each has its turn."""

    def __init__(self, model: TaskModel, seed: int | str, used: Mapping[Kind, int] | None = None) -> None:
        self._model = model
        self._random = random.Random(str(seed))
        self._decks: dict[tuple[Kind, str], list[Value]] = defaultdict(list)
        self._used = Counter(used or {})

    def sheet(self) -> list[Draft]:
        """One speaker's scenarios. Any run of them from the start is as even as it can be."""
        model = self._model
        taken: list[Kind] = []
        for _ in range(model.per_speaker - model.reading.per_speaker):
            tasks = self._random.sample(list(model.tasks), len(model.tasks))
            task = min(tasks, key=lambda task: (sum(task == kind[0] for kind in taken), self._uses(task)))
            taken.append(self._least_used([(task, name) for name in model.tasks[task].subtasks], taken))
        for _ in range(model.reading.per_speaker):
            taken.append(self._least_used([(READ, name) for name in model.reading.passages], taken))
        return [self.draft(*kind) for kind in taken]

    def draft(self, task: str, name: str) -> Draft:
        if task == READ:
            return Draft(task, name, {}, self._model.reading.passages[name])
        subtask = self._model.tasks[task].subtasks[name]
        slots = {slot: self._filled(slot, value) for slot, value in self._fill((task, name), subtask).items()}
        return Draft(task, name, slots, PLACEHOLDER.sub(lambda found: slots[found[1]]["text"], subtask.text))

    def _uses(self, task: str) -> int:
        return sum(self._used[task, name] for name in self._model.tasks[task].subtasks)

    def _least_used(self, kinds: list[Kind], taken: list[Kind]) -> Kind:
        self._random.shuffle(kinds)
        kind = min(kinds, key=lambda kind: (taken.count(kind), self._used[kind]))
        self._used[kind] += 1
        return kind

    def _fill(self, kind: Kind, subtask: Subtask) -> dict[str, Value]:
        for _ in range(_TRIES):
            values: dict[str, Value] = {}
            for name in self._model.slots_of(subtask):
                if (value := self._draw(kind, name, subtask, values)) is None:
                    break
                values[name] = value
            else:
                return values
        raise WozlineError(
            f"{FILE}: tasks.{kind[0]}.subtasks.{kind[1]} has limits that leave {name} no value."
        )

    def _draw(self, kind: Kind, name: str, subtask: Subtask, earlier: dict[str, Value]) -> Value | None:
        slots = self._model.slots
        slot = slots[name]
        chosen = (slots[other].choices.get(str(value)) for other, value in earlier.items())
        sources = [subtask.only, *(choice.only for choice in chosen if choice)]
        twin = earlier.get(slot.like or "")
        # A new hour keeps to the limits of the hour that it replaces, unless it has its own.
        limits = [
            limit for only in sources if (limit := only.get(name, only.get(slot.like or ""))) is not None
        ]
        pool = slot.values
        if twin is not None and slot.offset:
            first, last = (slot.rank[twin] + steps for steps in slot.offset)
            pool = pool[max(first, 0) : max(last + 1, 0)]

        def fits(value: Value) -> bool:
            return value != twin and all(slot.within(value, limit) for limit in limits)

        # A value that follows another is as even as that one, and needs no deck.
        deck = self._decks[kind, name] if pool is slot.values else []
        value = next(filter(fits, deck), None)
        if value is None:
            fresh = list(filter(fits, pool))
            if not fresh:
                return None
            self._random.shuffle(fresh)
            deck += fresh
            value = fresh[0]
        deck.remove(value)
        return value

    def _filled(self, name: str, value: Value) -> Filled:
        slot, dates, text = self._model.slots[name], self._model.dates, str(value)
        if slot.kind == "choice":
            text = slot.choices[text].text
        elif slot.kind == "hour":
            text = text.removeprefix("0")
        elif slot.kind == "date":
            month, day = map(int, text.split("-"))
            text = dates.form.replace("{day}", str(day)).replace("{month}", dates.months[month - 1])
        return Filled(concept=slot.concept or name, value=value, text=text)


def generate(model: TaskModel, count: int, seed: int) -> Iterator[Draft]:
    return islice(chain.from_iterable(map(Dealer.sheet, repeat(Dealer(model, seed)))), count)
