"""Collection rounds, and pilot calls, which releases and training leave out."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from wozline.corpus.audit import audit
from wozline.corpus.tables.calls import Call, Round
from wozline.errors import WozlineError, did_you_mean

MAX_NAME = 60


def start_round(session: Session, name: str, pilot: bool, actor: str) -> None:
    """Calls belong to it from now until the next one starts."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise WozlineError(f"A round needs a name of at most {MAX_NAME} characters, on one line.")
    if session.get(Round, name):
        raise WozlineError(f'There is a round "{name}" already.')
    session.add(Round(name=name, pilot=pilot))
    audit(session, actor, "started round", name)


def mark_pilot(session: Session, subjects: Sequence[str], pilot: bool, actor: str) -> int:
    """Each subject is a round, or else a speaker or a call. Returns how many calls they have."""
    marked = 0
    for subject in subjects:
        if named := session.get(Round, subject):
            named.pilot = pilot
        theirs = Call.round == subject if named else (Call.speaker_id == subject) | (Call.id == subject)
        calls = session.scalars(update(Call).where(theirs).values(pilot=pilot).returning(Call.id)).all()
        if not (named or calls):
            guess = did_you_mean(subject, list(session.scalars(select(Round.name))))
            raise WozlineError(f'"{subject}" is no round, no call and no speaker who has called.{guess}')
        audit(session, actor, "marked pilot" if pilot else "unmarked pilot", subject)
        marked += len(calls)
    return marked


def list_rounds(session: Session) -> list[dict[str, Any]]:
    """Oldest first, with the completed calls of real callers."""
    counted = (Call.round == Round.name) & (Call.status == "completed") & ~Call.synthetic
    query = (
        select(
            Round,
            func.count(Call.id),
            func.count(Call.id).filter(Call.pilot),
            func.count(Call.speaker_id.distinct()),
            func.sum(Call.seconds),
        )
        .outerjoin(Call, counted)
        .group_by(Round.name)
        .order_by(Round.started_at)
    )
    return [
        {
            "name": one.name,
            "started_at": one.started_at.isoformat(timespec="seconds"),
            "pilot": one.pilot,
            "calls": calls,
            "pilot_calls": pilot_calls,
            "speakers": speakers,
            "seconds": round(seconds or 0),
        }
        for one, calls, pilot_calls, speakers, seconds in session.execute(query)
    ]
