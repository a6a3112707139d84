"""Speakers, and apart from them, who they are."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wozline.corpus.tables.base import Base, now


class Speaker(Base):
    """All that a release may say of a person."""

    __tablename__ = "speakers"

    id: Mapped[str] = mapped_column(primary_key=True)  # random, so that it tells nothing of the list's order
    attributes: Mapped[dict[str, Any]] = mapped_column(default=dict)  # texts, by their column's name
    created_at: Mapped[datetime] = mapped_column(default=now)

    identity: Mapped["Identity"] = relationship(
        back_populates="speaker", cascade="all, delete-orphan", passive_deletes=True
    )


class Identity(Base):
    """Who a speaker is, and what lets them call as themselves. Never exported."""

    __tablename__ = "identities"

    speaker_id: Mapped[str] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(unique=True)  # counts from 1, in the order of import
    name: Mapped[str]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the other columns that point to a person
    code: Mapped[str] = mapped_column(unique=True)
    token: Mapped[str] = mapped_column(unique=True)  # of their personal link

    speaker: Mapped[Speaker] = relationship(back_populates="identity")
