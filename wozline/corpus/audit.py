"""The audit log: who listened, exported or erased."""

import getpass
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.tables.audit import AuditEntry
from wozline.corpus.tables.base import now

_ONE_SITTING = timedelta(minutes=10)


def audit(session: Session, actor: str, action: str, subject: str) -> None:
    """Note a deed, in the transaction that does it."""
    session.add(AuditEntry(actor=actor, action=action, subject=subject))


def audit_listening(session: Session, actor: str, call: str) -> None:
    """A player asks for audio piece by piece, so one entry stands for a sitting."""
    earlier = select(AuditEntry.id).filter_by(subject=call, actor=actor, action="listened")
    if session.scalar(earlier.where(AuditEntry.at > now() - _ONE_SITTING).limit(1)) is None:
        audit(session, actor, "listened", call)


def shell_user() -> str:
    """The actor of a command, written so that no account of the console can be taken for it."""
    return f"{getpass.getuser()} (command line)"


def audit_entries(
    session: Session, *, search: str = "", action: str = "", limit: int | None = None, offset: int = 0
) -> list[dict[str, Any]]:
    """Newest first. `search` is a part of the actor or the subject."""
    query = select(AuditEntry).order_by(AuditEntry.id.desc()).limit(limit).offset(offset)
    if action:
        query = query.filter_by(action=action)
    if search:
        query = query.where(
            AuditEntry.actor.icontains(search, autoescape=True)
            | AuditEntry.subject.icontains(search, autoescape=True)
        )
    return [
        {
            "at": entry.at.isoformat(timespec="seconds"),
            "actor": entry.actor,
            "action": entry.action,
            "subject": entry.subject,
        }
        for entry in session.scalars(query)
    ]
