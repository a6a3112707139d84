"""Finding calls by their words and their facts."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import false, select
from sqlalchemy.orm import Session

from wozline.config.schedule import Schedule
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.tallies import CallWords, Tally
from wozline.corpus.tallies import folded, searchable_texts
from wozline.study.progress.overnight import during, last_night
from wozline.study.progress.scope import BAD_AUDIO, FAULTS, Scope

Words = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Day = Annotated[date, Field(gt=date(1, 1, 2), lt=date(9999, 12, 30))]
_KINDS = {"real": ~Call.pilot & ~Call.synthetic, "pilot": Call.pilot, "synthetic": Call.synthetic}


class CallFilter(BaseModel):
    search: Words = ""
    since: Day | None = None
    until: Day | None = None
    overnight: bool = False
    speaker: Words = ""
    round: Words = ""
    kind: Literal["real", "pilot", "synthetic"] | None = None
    mode: Literal["assisted", "automated"] | None = None
    status: Literal["live", "completed", "interrupted", "no-consent", "no-code"] | None = None
    line: Words = ""
    flagged: bool = False
    audio: Literal["bad", "clipped", "quiet", "gaps"] | None = None

    @property
    def terms(self) -> list[str]:
        """Each word, and each phrase in quotation marks."""
        return [term for typed in re.findall(r'["“][^"”]*["”]|\S+', self.search) if (term := folded(typed))]


def find_calls(session: Session, wanted: CallFilter, schedule: Schedule) -> list[str]:
    """Their ids, newest first."""
    Scope(wanted.round).check(session)
    query = select(Call.id).where(*_facts(wanted, schedule)).order_by(Call.started_at.desc())
    if figures := list(_figures(wanted)):
        query = query.join(Tally).where(*figures)
    if search := wanted.search.strip():
        holding = [CallWords.searchable.contains(term) for term in wanted.terms] or [false()]
        query = query.where(Call.id.in_(select(CallWords.call_id).where(*holding)) | (Call.id == search))
    return list(session.connection().scalars(query).all())


def best_match(call: Call, terms: list[str]) -> str | None:
    """The first of the call's texts that hold most of the terms."""
    if not terms:
        return None
    return max(
        searchable_texts(call), key=lambda text: sum(map(folded(text).__contains__, terms)), default=None
    )


def _facts(wanted: CallFilter, schedule: Schedule) -> Iterator[Any]:
    for column, value in (
        (Call.speaker_id, wanted.speaker.strip().upper()),
        (Call.round, wanted.round),
        (Call.status, wanted.status),
        (Call.line, wanted.line),
    ):
        if value:
            yield column == value
    if wanted.since:
        yield Call.started_at >= datetime.combine(wanted.since, time(), schedule.time_zone)
    if wanted.until:
        yield Call.started_at < datetime.combine(wanted.until + timedelta(days=1), time(), schedule.time_zone)
    if wanted.overnight:
        yield during(*last_night(schedule, now()))
    if wanted.kind:
        yield _KINDS[wanted.kind]


def _figures(wanted: CallFilter) -> Iterator[Any]:
    if wanted.mode:
        yield Tally.assisted == (wanted.mode == "assisted")
    if wanted.flagged:
        yield Tally.flagged > 0
    if wanted.audio:
        yield FAULTS.get(wanted.audio, BAD_AUDIO)
