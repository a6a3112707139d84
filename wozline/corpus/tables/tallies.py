"""What is counted once for each call, so that no report has to read turns."""

from datetime import date

from sqlalchemy import ForeignKey, bindparam, delete, event, insert, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from wozline.corpus.tables.base import Base
from wozline.corpus.tables.calls import Call, Revision, Turn


class Tally(Base):
    """Turns and words are the caller's."""

    __tablename__ = "tallies"
    __table_args__ = {"sqlite_with_rowid": False}

    call_id: Mapped[str] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True)
    stale: Mapped[bool] = mapped_column(default=True, index=True)
    day: Mapped[date | None]  # in the study's time zone
    task: Mapped[str] = mapped_column(default="")
    subtask: Mapped[str] = mapped_column(default="")
    assisted: Mapped[bool] = mapped_column(default=False)
    turns: Mapped[int] = mapped_column(default=0)
    speech: Mapped[float] = mapped_column(default=0)  # seconds
    words: Mapped[int] = mapped_column(default=0)
    flagged: Mapped[int] = mapped_column(default=0)
    # The words that wizards validated, and the edits that lead to them from the machine's.
    transcript_words: Mapped[int] = mapped_column(default=0)
    transcript_edits: Mapped[int] = mapped_column(default=0)
    translation_words: Mapped[int] = mapped_column(default=0)
    translation_edits: Mapped[int] = mapped_column(default=0)
    suggested: Mapped[int] = mapped_column(default=0)  # prompts that wizards chose with a suggestion on offer
    accepted: Mapped[int] = mapped_column(default=0)  # those that were the suggestion
    clipped: Mapped[int] = mapped_column(default=0)  # turns
    quiet: Mapped[int] = mapped_column(default=0)  # turns
    missing: Mapped[float] = mapped_column(default=0)  # the share of the track that no packet filled
    prompts: Mapped[str] = mapped_column(default="")  # their names, with a star where one was repeated


class Waits(Base):
    """How long a caller waited for each of one wizard's answers."""

    __tablename__ = "waits"
    __table_args__ = {"sqlite_with_rowid": False}

    call_id: Mapped[str] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True)
    wizard: Mapped[str] = mapped_column(primary_key=True)
    seconds: Mapped[str]  # numbers with spaces between, which every database can join


class CallWords(Base):
    """Made of people's words, so it goes as soon as they change."""

    __tablename__ = "call_words"

    call_id: Mapped[str] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True)
    vocabulary: Mapped[bytes]  # the CRC-32 of each of the caller's words, once, little-endian
    searchable: Mapped[str]  # transcripts, translations and notes, a line each


@event.listens_for(Session, "after_flush")
def _outdate_tallies(session: Session, _flush: object) -> None:
    """Here, so that no writer of texts can forget it."""
    changed = [*session.new, *session.dirty, *session.deleted]
    turns = {row.id: row.call_id for row in changed if isinstance(row, Turn)}
    calls = {*turns.values(), *(row.id for row in changed if isinstance(row, Call))}
    connection = session.connection()
    if revised := {row.turn_id for row in changed if isinstance(row, Revision)} - turns.keys():
        calls.update(connection.scalars(select(Turn.call_id).where(Turn.id.in_(revised))))
    if opened := [{"call_id": row.id} for row in session.new if isinstance(row, Call)]:
        connection.execute(insert(Tally), opened)
    if each := [{"call": call} for call in sorted(calls)]:
        connection.execute(update(Tally).where(Tally.call_id == bindparam("call")).values(stale=True), each)
        connection.execute(delete(CallWords).where(CallWords.call_id == bindparam("call")), each)
