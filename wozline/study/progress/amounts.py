"""Speakers, calls, turns and hours: in all, by day and by kind of speaker, each against its quota."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wozline.config.quotas import Quota, Quotas, is_in_group
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.speakers import Speaker
from wozline.corpus.tables.tallies import Tally
from wozline.study.progress.scope import Scope, count_if, total

_FEW_VALUES = 8  # an attribute with more is shown only if it has quotas
_SUMS = (
    func.count().label("calls"),
    total(Tally.turns).label("turns"),
    (total(Tally.speech) / 3600.0).label("hours"),
)


def amounts(session: Session, scope: Scope, quotas: Quotas) -> dict[str, Any]:
    by_speaker = scope.collected(Call.speaker_id, func.min(Tally.day).label("first"), *_SUMS)
    callers = {row.speaker_id: row for row in session.execute(by_speaker.group_by(Call.speaker_id))}
    everyone = _against(callers.values(), quotas)
    guests = callers.pop(None, None)
    newcomers = Counter(row.first for row in callers.values())
    by_day = scope.collected(Tally.day, count_if(Tally.assisted).label("assisted"), *_SUMS)
    days = session.execute(by_day.group_by(Tally.day).order_by(Tally.day))
    listed = dict(session.execute(select(Speaker.id, Speaker.attributes)).all())
    return {
        **everyone,
        "listed_speakers": len(listed),
        "guest_calls": guests.calls if guests else 0,
        "days": [row._asdict() | {"speakers": newcomers[row.day]} for row in days],
        "attributes": _by_attribute(listed, callers, quotas),
    }


def _against(callers: Iterable[Any], quota: Quota) -> dict[str, Any]:
    speakers = calls = turns = hours = 0
    for speaker, _, their_calls, their_turns, their_hours in callers:
        speakers += speaker is not None  # Nobody can tell how many people the guests are.
        calls, turns, hours = calls + their_calls, turns + their_turns, hours + their_hours
    done = {"speakers": speakers, "calls": calls, "turns": turns, "hours": round(hours, 4)}
    return {name: {"done": amount, "quota": getattr(quota, name)} for name, amount in done.items()}


def _by_attribute(
    listed: dict[str, dict[str, Any]], callers: dict[str, Any], quotas: Quotas
) -> dict[str, list[dict[str, Any]]]:
    """Whoever is in no group of an attribute is in a last one, whose name is None."""
    holders: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for speaker, attributes in listed.items():
        for attribute, value in attributes.items():
            holders[attribute][str(value).casefold()].append(speaker)
    plain = {
        attribute: dict.fromkeys(sorted(values), Quota())
        for attribute, values in holders.items()
        if len(values) <= _FEW_VALUES and attribute not in quotas.by
    }

    def row(group: str | None, speakers: set[str], quota: Quota) -> dict[str, Any]:
        theirs = (callers[speaker] for speaker in speakers if speaker in callers)
        return {"group": group, "listed": len(speakers), **_against(theirs, quota)}

    tables: dict[str, list[dict[str, Any]]] = {}
    for attribute, groups in (quotas.by | plain).items():
        tables[attribute], rest = [], set(listed)
        for group, quota in groups.items():
            values = (
                [group] if attribute in plain else [v for v in holders[attribute] if is_in_group(v, group)]
            )
            members = {speaker for value in values for speaker in holders[attribute][value]}
            tables[attribute].append(row(group, members, quota))
            rest -= members
        if rest:
            tables[attribute].append(row(None, rest, Quota()))
    return tables
