"""Calls, their rounds, events, answers and turns, and every text of a turn."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wozline.corpus.tables.base import Base, now


class Round(Base):
    """A stretch of the collection. A call belongs to the last round that started before it."""

    __tablename__ = "rounds"

    name: Mapped[str] = mapped_column(primary_key=True)
    started_at: Mapped[datetime] = mapped_column(default=now)
    pilot: Mapped[bool] = mapped_column(default=False)


class Call(Base):
    __tablename__ = "calls"

    id: Mapped[str] = mapped_column(primary_key=True)
    started_at: Mapped[datetime] = mapped_column(index=True)
    line: Mapped[str]
    language: Mapped[str]
    synthetic: Mapped[bool] = mapped_column(default=False)
    status: Mapped[str] = mapped_column(default="live")  # then completed, interrupted, no-consent or no-code
    ending: Mapped[str | None]
    seconds: Mapped[float] = mapped_column(default=0)
    consented_at: Mapped[float | None]  # on the tracks' clock
    replayed: Mapped[int] = mapped_column(default=0)  # how many of its journal's entries are in the tables
    consent_version: Mapped[str | None]
    speaker_id: Mapped[str | None] = mapped_column(ForeignKey("speakers.id"), index=True)  # none for a guest
    reference: Mapped[str | None] = mapped_column(index=True)  # with which a guest withdraws
    scenario: Mapped[str | None] = mapped_column(index=True)
    finished: Mapped[bool] = mapped_column(default=False)  # the caller spoke, and the dialog came to its end
    outcome: Mapped[str | None]  # success, partial or failure, as a person judged it
    verdict: Mapped[str | None]  # the same, for what the automaton understood of the scenario
    score: Mapped[dict[str, Any] | None]  # which parts of it were right
    round: Mapped[str | None] = mapped_column(ForeignKey("rounds.name"), index=True)
    pilot: Mapped[bool] = mapped_column(default=False)

    turns: Mapped[list["Turn"]] = relationship(
        back_populates="call", order_by="Turn.start", cascade="all, delete-orphan", passive_deletes=True
    )
    answers: Mapped[list["Answer"]] = relationship(order_by="Answer.id", viewonly=True)


class Event(Base):
    """A journal entry, but for those that are held as turns and their texts."""

    __tablename__ = "events"

    call_id: Mapped[str] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float]
    kind: Mapped[str]
    details: Mapped[dict[str, Any]]


class Turn(Base):
    """A span on one of its call's tracks."""

    __tablename__ = "turns"
    __table_args__ = (UniqueConstraint("call_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    call_id: Mapped[str] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"))
    number: Mapped[int]
    track: Mapped[str] = mapped_column(default="caller")  # "station" for an interpreted reply
    language: Mapped[str]  # a text in this language is its transcript, and any other is a translation
    start: Mapped[float]
    end: Mapped[float]
    mode: Mapped[str]  # "assisted" if a wizard handled it, "auto" if the automaton did
    hypothesis: Mapped[dict[str, Any] | None]
    # Set while the turn waits for recognition. Whoever takes it up moves this ahead, as a lease.
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    flagged: Mapped[bool] = mapped_column(default=False)
    note: Mapped[str] = mapped_column(default="")

    call: Mapped[Call] = relationship(back_populates="turns")
    revisions: Mapped[list["Revision"]] = relationship(
        back_populates="turn", order_by="Revision.id", cascade="all, delete-orphan", passive_deletes=True
    )


class Revision(Base):
    """One text of a turn. Revisions are added, and never changed."""

    __tablename__ = "revisions"
    # Of two people who save over the same version, the database lets one through.
    __table_args__ = (UniqueConstraint("turn_id", "language", "version"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"))
    language: Mapped[str]
    layer: Mapped[str]  # machine, wizard or reviewed
    version: Mapped[int | None]  # counts people's revisions from 1; a machine's has none
    text: Mapped[str]
    author: Mapped[str]  # an account or an engine
    created_at: Mapped[datetime] = mapped_column(default=now)

    turn: Mapped[Turn] = relationship(back_populates="revisions")

    @property
    def is_transcript(self) -> bool:
        return self.language == self.turn.language


class Answer(Base):
    """One score of a questionnaire: on the keypad after a call, or on a speaker's page."""

    __tablename__ = "answers"

    id: Mapped[int] = mapped_column(primary_key=True)
    questionnaire: Mapped[str]  # "keypad", which has a call, or "sus", which has a speaker
    call_id: Mapped[str | None] = mapped_column(ForeignKey("calls.id", ondelete="CASCADE"), index=True)
    speaker_id: Mapped[str | None] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)
    question: Mapped[str]
    score: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(default=now)
