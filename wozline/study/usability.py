"""How well the station serves its callers, with a wizard and without."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Answer, Call
from wozline.corpus.tables.tallies import Tally
from wozline.corpus.tallies import REPEATED
from wozline.dialog.script import Script
from wozline.study.progress.scope import Scope, count_if, total
from wozline.study.questionnaire import QUESTIONS, SCORES, SUS, sus_score
from wozline.study.tasks import READ

MODES = {"assisted": True, "automated": False}
_LEAST_SPEAKERS = 5  # for an interval
_Z = 1.96
_CALLER = func.coalesce(Call.speaker_id, Call.id)  # each guest's call stands alone
_DIALOGS = (Call.line != "import", Call.status == "completed", Tally.task != READ)
# The automaton's score says nothing of a call in which a wizard did some of the work.
_OUTCOME = func.coalesce(Call.outcome, case((~Tally.assisted, Call.verdict)))
_SUMS = {
    "calls": func.count(),
    "judged": func.count(_OUTCOME),
    "marked": func.count(Call.outcome),
    "success": count_if(_OUTCOME == "success"),
    "partial": count_if(_OUTCOME == "partial"),
    "finished": count_if(Call.finished),
    "turns": total(Tally.turns),
    "seconds": total(Call.seconds),
}

Estimate = dict[str, Any]


def usability(session: Session, scope: Scope, script: Script) -> dict[str, Any]:
    """Each figure has its `value`, the `n` that it rests on, and a 95 % `interval`."""
    query = scope.collected(
        Tally.assisted, _CALLER, func.aggregate_strings(Tally.prompts, " "), *_SUMS.values()
    )
    rows = session.connection().execute(query.where(*_DIALOGS).group_by(Tally.assisted, _CALLER)).all()
    keypad = _keypad(session, scope)
    questions = list(dict.fromkeys([*script.farewell.questions, *sorted(name for _, name in keypad)]))
    report: dict[str, Any] = {}
    callers = {}
    for mode, assisted in MODES.items():
        theirs = [row for row in rows if row[0] == assisted]
        callers[mode] = {row[1] for row in theirs}
        sums = dict(
            zip(_SUMS, np.array([row[3:] for row in theirs], float).reshape(-1, len(_SUMS)).T, strict=True)
        )
        calls = sums["calls"]
        report[mode] = {
            "calls": int(calls.sum()),
            "callers": len(theirs),
            "scored_automatically": int((sums["judged"] - sums["marked"]).sum()),
            "success": _share(sums["success"], sums["judged"]),
            "partial": _share(sums["partial"], sums["judged"]),
            "finished": _share(sums["finished"], calls),
            "turns": _mean(sums["turns"], calls),
            "seconds": _mean(sums["seconds"], calls),
            "reprompts": _mean(_reprompts([row[2] for row in theirs], script), calls),
            "keypad": {name: _scores(keypad[assisted, name]) for name in questions},
        }
    # A speaker answers the SUS once, so that of one who met both can be laid to neither.
    mixed = callers["assisted"] & callers["automated"]
    scores = _sus_scores(session)
    for mode in MODES:
        report[mode]["sus"] = _sus(
            [scores[speaker] for speaker in callers[mode] - mixed if speaker in scores]
        )
    return report | {"mixed": {"sus": _sus([scores[speaker] for speaker in mixed if speaker in scores])}}


def _reprompts(played: Sequence[str], script: Script) -> np.ndarray:
    trouble = script.trouble
    asking = {trouble.silence, trouble.unclear, trouble.too_long}
    asking |= {state.again for state in script.states.values() if state.again}
    return np.array(
        [
            sum(map(asking.__contains__, names.split()))
            + names.count(REPEATED)
            - f" {names}".count(f" {trouble.slow}{REPEATED}")
            for names in played
        ]
    )


def _keypad(session: Session, scope: Scope) -> dict[tuple[bool, str], list[Sequence[int]]]:
    """For each mode and question, how often each caller gave each score."""
    keys = Tally.assisted, Answer.question, _CALLER
    query = scope.collected(*keys[:2], *(count_if(Answer.score == score) for score in SCORES))
    query = query.join(Answer, Answer.call_id == Call.id).where(*_DIALOGS).group_by(*keys)
    given: dict[tuple[bool, str], list[Sequence[int]]] = defaultdict(list)
    for assisted, question, *counts in session.connection().execute(query).all():
        given[assisted, question].append(counts)
    return given


def _scores(callers: Sequence[Sequence[int]]) -> Estimate:
    counts = np.array(callers, int).reshape(-1, len(SCORES))
    estimate = _mean(counts @ np.array(SCORES), counts.sum(axis=1), SCORES[0], SCORES[-1])
    return estimate | {"counts": counts.sum(axis=0).tolist()}


def _sus_scores(session: Session) -> dict[str, float]:
    scores = (func.max(Answer.score).filter(Answer.question == str(number)) for number in QUESTIONS)
    query = select(Answer.speaker_id, *scores).where(Answer.questionnaire == SUS)
    return {
        speaker: sus_score(dict(zip(QUESTIONS, given, strict=True)))
        for speaker, *given in session.connection().execute(query.group_by(Answer.speaker_id)).all()
        if speaker and None not in given
    }


def _sus(scores: Sequence[float]) -> Estimate:
    return _mean(np.array(scores), np.ones(len(scores)), highest=100)


def _ratio(sums: np.ndarray, counts: np.ndarray) -> tuple[float, float | None]:
    """With its variance between callers, since one person's calls are not independent."""
    callers, value = np.count_nonzero(counts), float(sums.sum() / counts.sum())
    if callers < _LEAST_SPEAKERS:
        return value, None
    return value, float(callers / (callers - 1) * np.sum((sums - value * counts) ** 2) / counts.sum() ** 2)


def _mean(sums: np.ndarray, counts: np.ndarray, lowest: float = 0, highest: float = math.inf) -> Estimate:
    if not counts.any():
        return _estimate(None, counts)
    value, variance = _ratio(sums, counts)
    if variance is None:
        return _estimate(value, counts)
    # Student's t by its series, within 0.01 from four degrees of freedom on. SciPy is slow to load.
    freedom = np.count_nonzero(counts) - 1
    margin = (_Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3) * math.sqrt(variance)
    return _estimate(value, counts, max(lowest, value - margin), min(highest, value + margin))


def _share(sums: np.ndarray, counts: np.ndarray) -> Estimate:
    """Wilson's interval, for as many independent calls as would vary this much."""
    if not counts.any():
        return _estimate(None, counts)
    share, variance = _ratio(sums, counts)
    if variance is None:
        return _estimate(share, counts)
    size = min(counts.sum(), share * (1 - share) / variance) if variance else np.count_nonzero(counts)
    middle, scale = share + _Z**2 / (2 * size), 1 + _Z**2 / size
    margin = _Z * math.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
    return _estimate(share, counts, max(0, middle - margin) / scale, (middle + margin) / scale)


def _estimate(value: float | None, counts: np.ndarray, *interval: float) -> Estimate:
    return {
        "value": None if value is None else round(value, 3),
        "n": int(counts.sum()),
        "interval": [round(float(end), 3) for end in interval] or None,
    }
