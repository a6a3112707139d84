"""The study's record of what went out."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from wozline.corpus.audit import audit
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.releases import Release, ReleasedCall
from wozline.errors import WozlineError

_CALLS_A_QUERY = 500


def title(release: Release) -> str:
    return release.name or f"export to {release.path}"


def register(session: Session, release: Release, calls: Collection[str]) -> None:
    session.add(release)
    session.flush()
    session.execute(insert(ReleasedCall), [{"release_id": release.id, "call_id": call} for call in calls])
    # An erasure that came while the files were written could not name this release.
    kept = select(func.count(Call.id)).join(ReleasedCall, ReleasedCall.call_id == Call.id)
    if session.scalar(kept.where(ReleasedCall.release_id == release.id)) != len(calls):
        raise WozlineError("A call was erased meanwhile, so nothing was exported. Try again.")
    audit(session, release.author, "exported", title(release))


def list_releases(session: Session) -> list[Release]:
    """The frozen ones, newest first."""
    return list(session.scalars(select(Release).where(Release.name.is_not(None)).order_by(Release.id.desc())))


def describe(release: Release) -> dict[str, Any]:
    facts = {name: getattr(release, name) for name in ("name", "path", "author", "digest", "statistics")}
    return facts | {"created_at": release.created_at.isoformat(timespec="seconds")}


def releases_holding(session: Session, calls: Iterable[str]) -> list[str]:
    """The releases and exports that held any of these calls, oldest first."""
    found, left = dict[int, str](), iter(calls)
    while some := list(islice(left, _CALLS_A_QUERY)):
        holding = select(ReleasedCall.release_id).where(ReleasedCall.call_id.in_(some))
        found |= {
            one.id: title(one) for one in session.scalars(select(Release).where(Release.id.in_(holding)))
        }
    return list(dict.fromkeys(name for _, name in sorted(found.items())))
