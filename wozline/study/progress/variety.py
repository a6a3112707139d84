"""How varied the collection is: the subtasks that it covers, and the growth of its vocabulary."""

from typing import Any

from sqlalchemy import func
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.tallies import CallWords, Tally
from wozline.study.coverage import count_kinds, planned_kinds
from wozline.study.progress.scope import Scope
from wozline.study.tasks import FILE, load_task_model

_POINTS = 120


def subtasks(session: Session, scope: Scope, study: Study) -> list[dict[str, Any]]:
    """A scenario that was finished twice counts once."""
    query = scope.collected(Tally.task, Tally.subtask, func.count(Call.scenario.distinct()))
    query = query.where(Tally.task != "", Call.finished | Call.outcome.in_(("success", "partial")))
    counted = session.execute(query.group_by(Tally.task, Tally.subtask))
    finished = {(task, subtask): count for task, subtask, count in counted}
    dealt = count_kinds(session, finished=False)
    planned = planned_kinds(load_task_model(study.folder)) if (study.folder / FILE).exists() else []
    return [
        {"task": kind[0], "subtask": kind[1], "dealt": dealt[kind], "finished": finished.get(kind, 0)}
        for kind in dict.fromkeys([*planned, *dealt])
    ]


def vocabulary(session: Session, scope: Scope) -> dict[str, Any]:
    """Different words against running words, in the order of the calls."""
    query = scope.collected(Tally.words, CallWords.vocabulary).join(CallWords, CallWords.call_id == Call.id)
    calls = session.connection().execute(query.order_by(Call.started_at)).all()
    step = -(-len(calls) // _POINTS) or 1
    known: set[str] = set()
    growth = [(0, 0)]
    for first in range(0, len(calls), step):
        running, different = zip(*calls[first : first + step], strict=True)
        known.update(" ".join(different).split())
        growth.append((growth[-1][0] + sum(running), len(known)))
    words = growth[-1][0]
    then, known_then = next(point for point in reversed(growth) if point[0] <= 0.9 * words)
    return {
        "words": words,
        "different": len(known),
        # Over the last tenth: near zero, more calls of this kind bring no more words.
        "new_per_thousand": round(1000 * (len(known) - known_then) / (words - then), 1) if words else None,
        "growth": growth,
    }
