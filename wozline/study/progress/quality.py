"""How much wizards had to correct, how they answered, and which calls sound bad."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import func
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.tallies import Tally, Waits
from wozline.study.progress.scope import BAD_AUDIO, FAULTS, Scope, count_if, total

LONGEST_BAR = 15  # seconds; longer waits share the histogram's last bar
_WORST = 5
_CORRECTED = {
    "transcripts": (Tally.transcript_edits, Tally.transcript_words),
    "translations": (Tally.translation_edits, Tally.translation_words),
}


def corrections(session: Session, scope: Scope) -> dict[str, Any]:
    """Word edits for each word that wizards validated."""

    def rates(sums: Sequence[int]) -> dict[str, Any]:
        return {
            name: {"words": words, "rate": round(edits / words, 4) if words else None}
            for name, edits, words in zip(_CORRECTED, sums[::2], sums[1::2], strict=True)
        }

    sums = [total(column) for pair in _CORRECTED.values() for column in pair]
    days = session.execute(scope.collected(Tally.day, *sums).group_by(Tally.day).order_by(Tally.day)).all()
    return {
        **rates([sum(row[place] for row in days) for place in range(1, len(sums) + 1)]),
        "days": [{"day": day, **rates(counts)} for day, *counts in days if any(counts)],
    }


def response_times(session: Session, scope: Scope) -> dict[str, Any]:
    """Seconds from the end of a caller's speech to the start of a wizard's answer."""
    query = scope.collected(Tally.day, Waits.wizard, func.aggregate_strings(Waits.seconds, " "))
    query = query.join(Waits, Waits.call_id == Call.id).group_by(Tally.day, Waits.wizard)
    days, wizards = defaultdict(list), defaultdict(list)
    for day, wizard, seconds in session.execute(query):
        waits = np.fromstring(seconds, sep=" ")
        days[day].append(waits)
        wizards[wizard].append(waits)
    every = np.concatenate([[], *(waits for day in days.values() for waits in day)])
    return {
        **_spread([every]),
        "histogram": np.bincount(every.clip(0, LONGEST_BAR).astype(int), minlength=LONGEST_BAR + 1).tolist(),
        "days": [{"day": day, **_spread(days[day])} for day in sorted(days)],
        "wizards": [{"wizard": wizard, **_spread(wizards[wizard])} for wizard in sorted(wizards)],
    }


def suggestions(session: Session, scope: Scope) -> dict[str, Any]:
    """How often a wizard who had a suggestion on offer played that prompt."""

    def rate(offered: int, taken: int) -> dict[str, Any]:
        return {"offered": offered, "taken": taken, "rate": round(taken / offered, 4) if offered else None}

    query = scope.collected(Tally.day, total(Tally.suggested), total(Tally.accepted)).where(
        Tally.suggested > 0
    )
    days = session.execute(query.group_by(Tally.day).order_by(Tally.day)).all()
    return {
        **rate(sum(row[1] for row in days), sum(row[2] for row in days)),
        "days": [{"day": day, **rate(*counts)} for day, *counts in days],
    }


def bad_audio(session: Session, scope: Scope) -> dict[str, Any]:
    """Numbers of calls, and the speakers with most bad ones, who may need another phone."""
    figures = {"calls": func.count(), "bad": count_if(BAD_AUDIO)}
    figures_and_faults = figures | {name: count_if(fault) for name, fault in FAULTS.items()}
    query = scope.collected(Call.speaker_id, *figures_and_faults.values()).group_by(Call.speaker_id)
    callers = [
        dict(zip(("speaker", *figures_and_faults), row, strict=True)) for row in session.execute(query)
    ]
    troubled = [caller for caller in callers if caller["speaker"] and caller["bad"]]
    return {
        **{name: sum(caller[name] for caller in callers) for name in figures_and_faults},
        "speakers": sorted(troubled, key=lambda caller: (-caller["bad"], caller["speaker"]))[:_WORST],
    }


def _spread(parts: Sequence[np.ndarray]) -> dict[str, Any]:
    waits = np.sort(np.concatenate(parts))
    if not len(waits):
        return {"answers": 0, "median": None, "slow": None}
    median, slow = np.interp([0.5, 0.9], np.linspace(0, 1, len(waits)), waits).round(1).tolist()
    return {"answers": len(waits), "median": median, "slow": slow}
