"""How varied the collection is: the subtasks that it covers, and the growth of its vocabulary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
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
    running = np.cumsum([0, *(words for words, _ in calls)])
    known = np.cumsum([0, *_new_words([own for _, own in calls])])
    words, different = int(running[-1]), int(known[-1])
    then = np.searchsorted(running, 0.9 * words, "right") - 1
    points = np.unique(np.linspace(0, len(calls), _POINTS).round().astype(int))
    return {
        "words": words,
        "different": different,
        # Over the last tenth: near zero, more calls of this kind bring no more words.
        "new_per_thousand": round(float(1000 * (different - known[then]) / (words - running[then])), 1)
        if words
        else None,
        "growth": np.column_stack([running, known])[points].tolist(),
    }


def _new_words(calls: Sequence[bytes]) -> list[int]:
    """How many words each call is the first to have. One sort of word and call together finds them all."""
    places = np.repeat(np.arange(len(calls), dtype="<u4"), [len(own) // 4 for own in calls])
    uses = np.column_stack([places, np.frombuffer(b"".join(calls), "<u4")])
    uses.view("<u8").sort(axis=0)
    first = np.ones(len(uses), bool)
    first[1:] = uses[1:, 1] != uses[:-1, 1]
    counts: list[int] = np.bincount(uses[first, 0], minlength=len(calls)).tolist()
    return counts
