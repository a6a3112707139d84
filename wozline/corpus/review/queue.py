"""The queue that gives each turn to one person, for its transcript and then for translations and labels."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, case, delete, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.files import leases_folder
from wozline.corpus.labels import reviewed_labels
from wozline.corpus.sentences import is_stale
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.review import UNSORTED, QueuedTurn, ReviewLease
from wozline.corpus.texts import best_texts
from wozline.errors import WozlineError

TRANSCRIPT, LABELS = "transcript", "labels"
LEASE = timedelta(minutes=5)

_ORDINARY, _SKIPPED, _PILOT, _SYNTHETIC = range(4)
_RANK = case((Call.synthetic, _SYNTHETIC), (Call.pilot, _PILOT), else_=_ORDINARY)
_COLUMNS = ("turn_id", "job", "call_id", "rank")
# Live calls wait for the database meanwhile, so a large import is sorted over several claims.
_SORTED_AT_ONCE, _SORTINGS_A_CLAIM = 500, 12


def require_settled(corpus: Corpus, call: Call) -> None:
    """Until its lease is gone, a call's journal may still add turns and texts."""
    if call.status == "live" or corpus.files(call.id).lease.exists():
        raise WozlineError("This call is not over yet. It comes to the desk once it is stored whole.")


def claim(
    session: Session,
    study: Study,
    holder: str,
    job: str = TRANSCRIPT,
    besides: Collection[int] = (),
    call: str | None = None,
) -> Turn | None:
    """Lease the next turn, of `call` while it has any. `besides` are the ids of turns not to give."""
    session.execute(delete(ReviewLease).where(ReviewLease.until < now()))
    unsettled = [lease.name for lease in leases_folder(study.data).glob("*")]
    others = select(ReviewLease.turn_id).where(ReviewLease.holder != holder)
    free = (
        select(QueuedTurn)
        .where(QueuedTurn.job == job, QueuedTurn.call_id.not_in(unsettled))
        .where(QueuedTurn.turn_id.not_in(others), QueuedTurn.turn_id.not_in(besides))
        .where(exists().where(Call.id == QueuedTurn.call_id, Call.status != "live").correlate(QueuedTurn))
        .limit(1)
    )

    def earliest(call: str | None, *ranks: int) -> QueuedTurn | None:
        within = free.where(QueuedTurn.rank.in_(ranks), QueuedTurn.call_id == call)
        start = select(Turn.start).where(Turn.id == QueuedTurn.turn_id).scalar_subquery()
        return session.scalar(within.order_by(start, QueuedTurn.turn_id))

    for _ in range(_SORTINGS_A_CLAIM):
        more = _sort_new(session, study)
        queued = earliest(call, _ORDINARY, _PILOT, _SYNTHETIC) if call else None
        if queued is None and (head := _head(session, free, others)):
            queued = earliest(head.call_id, head.rank)
        if not more or (queued and queued.rank == _ORDINARY):
            break
    turn = session.get_one(Turn, queued.turn_id) if queued else None
    if turn:
        hold(session, turn, holder)
    return turn


def _head(session: Session, free: Select[QueuedTurn], others: Select[int]) -> QueuedTurn | None:
    free = free.order_by(QueuedTurn.rank, QueuedTurn.call_id)
    # A dialog is easier to follow whole, so a call is shared only when no other of its rank is left.
    alone = QueuedTurn.call_id.not_in(select(Turn.call_id).where(Turn.id.in_(others)))
    while first := session.scalar(free):
        queued = session.scalar(free.where(QueuedTurn.rank == first.rank, alone)) or first
        rank = _rank_of(session, queued.call_id)
        if queued.rank >= rank:
            return queued
        # The call was marked as a pilot while it waited.
        waits = update(QueuedTurn).filter_by(job=queued.job, rank=queued.rank, call_id=queued.call_id)
        session.execute(waits.values(rank=rank))
    return None


def hold(session: Session, turn: Turn, holder: str) -> str:
    """Take or renew the turn's lease, unless it is another's. Gives who has it."""
    lease = session.get(ReviewLease, turn.id)
    if lease and lease.holder != holder and lease.until > now():
        return lease.holder
    session.merge(ReviewLease(turn_id=turn.id, holder=holder, until=now() + LEASE))
    return holder


def release(session: Session, turn: Turn, holder: str) -> None:
    session.execute(delete(ReviewLease).filter_by(turn_id=turn.id, holder=holder))


def skip(session: Session, turn: Turn, holder: str, job: str) -> None:
    """The turn comes up again after all ordinary ones."""
    ordinary = update(QueuedTurn).filter_by(turn_id=turn.id, job=job, rank=_ORDINARY)
    session.execute(ordinary.values(rank=_SKIPPED))
    release(session, turn, holder)


def requeue(session: Session, study: Study, turn: Turn, *, transcribed: bool) -> None:
    """Queue what is left to do for a turn that has changed."""
    session.flush()
    best = best_texts(turn)
    jobs = [] if transcribed else [TRANSCRIPT]
    if transcribed and turn.language == study.language and turn.language in best and best[turn.language].text:
        for language in study.translate_to:
            text = best.get(language)
            if not text or text.layer != "reviewed" or is_stale(text):
                jobs.append(language)
        labels = reviewed_labels(session, [turn]).get(turn.id)
        if turn.track == "caller" and (not labels or labels.is_stale(turn)):
            jobs.append(LABELS)
    session.execute(delete(QueuedTurn).filter_by(turn_id=turn.id))
    if jobs:
        place = {"turn_id": turn.id, "call_id": turn.call_id, "rank": _rank_of(session, turn.call_id)}
        session.execute(insert(QueuedTurn), [place | {"job": job} for job in jobs])


def waiting(session: Session, study: Study) -> dict[str, int]:
    """By job. A turn that is not sorted yet most likely needs its transcript."""

    def count(*jobs: str) -> int:
        return session.scalar(select(func.count()).where(QueuedTurn.job.in_(jobs))) or 0

    later = {job: count(job) for job in (*study.translate_to, LABELS)}
    return {TRANSCRIPT: count(TRANSCRIPT, UNSORTED)} | later


def is_sorted(session: Session) -> bool:
    """Until it is, a claim that finds nothing is worth making again."""
    return session.scalar(select(QueuedTurn.turn_id).filter_by(job=UNSORTED).limit(1)) is None


def _sort_new(session: Session, study: Study) -> bool:
    """Give some new turns their jobs: imported ones may be reviewed already. Tells whether more may wait."""
    unsorted = select(QueuedTurn.turn_id).filter_by(job=UNSORTED).limit(_SORTED_AT_ONCE)
    unsorted = unsorted.order_by(QueuedTurn.rank, QueuedTurn.call_id, QueuedTurn.turn_id)
    if not (new := session.scalars(unsorted).all()):
        return False

    def admit(job: str, *conditions: ColumnElement[bool]) -> None:
        turns = select(Turn.id, literal(job), Turn.call_id, _RANK).join(Call)
        turns = turns.where(Turn.id.in_(new), Call.consented_at.is_not(None), *conditions)
        session.execute(insert(QueuedTurn).from_select(_COLUMNS, turns))

    reviewed = exists().where(Revision.turn_id == Turn.id, Revision.layer == "reviewed")
    transcribed = reviewed.where(Revision.language == Turn.language)
    admit(TRANSCRIPT, ~transcribed)
    worded = Turn.language == study.language, transcribed.where(Revision.text != "")
    admit(LABELS, *worded, Turn.track == "caller")
    for language in study.translate_to:
        admit(language, *worded, ~reviewed.where(Revision.language == language))
    session.execute(delete(QueuedTurn).where(QueuedTurn.job == UNSORTED, QueuedTurn.turn_id.in_(new)))
    return len(new) == _SORTED_AT_ONCE


def _rank_of(session: Session, call: str) -> int:
    return session.scalar(select(_RANK).where(Call.id == call)) or _ORDINARY
