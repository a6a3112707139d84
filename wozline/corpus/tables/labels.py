"""The call types and concepts that people gave to turns. A machine's are in the turn's hypothesis."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base, now


class LabelRevision(Base):
    """Added, and never changed."""

    __tablename__ = "labels"
    __table_args__ = (UniqueConstraint("turn_id", "version"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"))
    version: Mapped[int]  # from 1
    text: Mapped[str]  # the written transcript, in which the concepts have their places
    meaning: Mapped[dict[str, Any]]
    author: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
