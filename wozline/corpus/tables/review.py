"""The desk's queue, the boundaries that turns once had, and validation."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, event, insert
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from wozline.corpus.tables.base import Base, now
from wozline.corpus.tables.calls import Revision, Turn

UNSORTED = "unsorted"  # the job of a turn that the desk has not looked at yet


class QueuedTurn(Base):
    __tablename__ = "review_queue"
    __table_args__ = (Index(None, "job", "rank", "call_id", "turn_id"),)

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    job: Mapped[str] = mapped_column(primary_key=True)  # "transcript", "labels" or a translation's language
    call_id: Mapped[str]
    rank: Mapped[int]  # the lowest comes first


@event.listens_for(Session, "after_flush")
def _queue_new_turns(session: Session, _flush: object) -> None:
    """Here, so that no maker of turns can forget it."""
    if new := [{"turn_id": row.id, "call_id": row.call_id} for row in session.new if isinstance(row, Turn)]:
        session.connection().execute(insert(QueuedTurn).values(job=UNSORTED, rank=0), new)


class ReviewLease(Base):
    __tablename__ = "review_leases"

    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    holder: Mapped[str]
    until: Mapped[datetime]


class FormerSpan(Base):
    """Where a turn lay before someone moved, split or merged it. Its older texts tell what was said there."""

    __tablename__ = "former_spans"

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    start: Mapped[float]
    end: Mapped[float]
    author: Mapped[str]  # of the change
    created_at: Mapped[datetime] = mapped_column(default=now)


class Sample(Base):
    __tablename__ = "samples"

    id: Mapped[int] = mapped_column(primary_key=True)
    seed: Mapped[int]
    words: Mapped[int]  # as asked for; a small corpus gives fewer
    author: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Judgement(Base):
    """A sentence and its translation as they read when the sample was drawn, and what a judge found."""

    __tablename__ = "judgements"

    id: Mapped[int] = mapped_column(primary_key=True)
    sample_id: Mapped[int] = mapped_column(ForeignKey("samples.id"), index=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    band: Mapped[str]  # its dialog is short, medium or long
    language: Mapped[str]  # of the translation
    source: Mapped[str]
    target: Mapped[str]
    judge: Mapped[str | None]
    misalignment: Mapped[bool] = mapped_column(default=False)
    naturalness: Mapped[bool] = mapped_column(default=False)
    syntax: Mapped[bool] = mapped_column(default=False)
    meaning: Mapped[bool] = mapped_column(default=False)

    turn: Mapped[Turn] = relationship()


class SecondTranscript(Base):
    """What someone heard who saw no text."""

    __tablename__ = "second_transcripts"

    id: Mapped[int] = mapped_column(primary_key=True)
    sample_id: Mapped[int] = mapped_column(ForeignKey("samples.id"), index=True)
    first_id: Mapped[int] = mapped_column(ForeignKey("revisions.id", ondelete="CASCADE"), index=True)
    text: Mapped[str | None]  # markup
    author: Mapped[str | None]

    first: Mapped[Revision] = relationship()
