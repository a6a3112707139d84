"""How well a set of scenarios covers the task model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.study.assignment import FINISHED
from wozline.study.scenarios import Draft, Kind
from wozline.study.tasks import READ, TaskModel, Value

_COLLECTED = FINISHED.where(~Call.synthetic, ~Call.pilot)


def coverage(model: TaskModel, scenarios: Iterable[Draft | Scenario]) -> dict[str, Any]:
    """Subtasks that were dealt and have since left the model are counted too."""
    kinds: Counter[Kind] = Counter(dict.fromkeys(planned_kinds(model), 0))
    values: dict[str, Counter[Value]] = defaultdict(Counter)
    for scenario in scenarios:
        kinds[scenario.task, scenario.subtask] += 1
        for name, filled in scenario.slots.items():
            values[name][filled["value"]] += 1
    tasks: dict[str, dict[str, int]] = defaultdict(dict)
    for (task, subtask), count in kinds.items():
        tasks[task][subtask] = count
    return {
        "scenarios": kinds.total(),
        "tasks": tasks,
        "slots": {
            name: {"values": len(slot.values), "used": dict(values[name])}
            for name, slot in model.slots.items()
        },
    }


def planned_kinds(model: TaskModel) -> list[Kind]:
    passages = model.reading.passages if model.reading.per_speaker else {}
    return [*model.subtasks, *((READ, name) for name in passages)]


def dealt_scenarios(session: Session, finished: bool) -> Iterable[Scenario]:
    query = select(Scenario).where(_COLLECTED) if finished else select(Scenario)
    return session.scalars(query.execution_options(yield_per=1000))


def count_kinds(session: Session, finished: bool) -> Mapping[Kind, int]:
    query = select(Scenario.task, Scenario.subtask, func.count()).group_by(Scenario.task, Scenario.subtask)
    counted = session.execute(query.where(_COLLECTED) if finished else query)
    return Counter({(task, subtask): count for task, subtask, count in counted})
