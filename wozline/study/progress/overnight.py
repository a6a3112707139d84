"""What happened while the wizards were away."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wozline.config.schedule import Schedule
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.tables.tallies import Tally
from wozline.study.progress.scope import BAD_AUDIO, Scope, count_if, total

_DEAD_OF_NIGHT, _EVENING, _MORNING = time(3), time(18), time(9)
_STEP = timedelta(minutes=5)
_LONGEST = timedelta(days=14)


def last_night(schedule: Schedule, now: datetime) -> tuple[datetime, datetime]:
    """From one shift's end to the next one's start, so on a Monday it is the weekend. Else 18:00 to 9:00."""
    local = now.astimezone(schedule.time_zone)
    day = local.date() - timedelta(days=local.time() < _DEAD_OF_NIGHT)
    start = end = datetime.combine(day, _DEAD_OF_NIGHT, local.tzinfo).astimezone(UTC)
    if not any(schedule.staffed.values()) or schedule.is_staffed(start):
        start = datetime.combine(day - timedelta(days=1), _EVENING, local.tzinfo)
        return start, min(now, datetime.combine(day, _MORNING, local.tzinfo))
    while now - start < _LONGEST and not schedule.is_staffed(start - _STEP):
        start -= _STEP
    while end < now and not schedule.is_staffed(end):
        end += _STEP
    return start, min(now, end)


def during(start: datetime, end: datetime) -> Any:
    return (Call.started_at >= start) & (Call.started_at < end) & (Call.line != "import")


def overnight(session: Session, scope: Scope, schedule: Schedule, now: datetime) -> dict[str, Any]:
    start, end = last_night(schedule, now)
    figures = {
        "calls": func.count(),
        "finished": count_if(Call.finished),
        "speakers": func.count(Call.speaker_id.distinct()),
        "turns": total(Tally.turns),
        "no_consent": count_if(Call.status == "no-consent"),
        "no_code": count_if(Call.status == "no-code"),
        "interrupted": count_if(Call.status == "interrupted"),
        "bad_audio": count_if(BAD_AUDIO),
    }
    counted = session.execute(scope.attempts(*figures.values()).where(during(start, end))).one()
    return {
        "start": start,
        "end": end,
        **dict(zip(figures, counted, strict=True)),
        "unrecognised_turns": session.scalar(select(func.count()).where(Turn.due_at.is_not(None))),
    }
