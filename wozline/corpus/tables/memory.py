"""The translation memory: sentence pairs that a person validated."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wozline.corpus.tables.base import Base, now
from wozline.corpus.tables.calls import Turn


class MemoryEntry(Base):
    __tablename__ = "memory"
    # People revoke an entry by its number, so a number is never used twice.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    turn_id: Mapped[int] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    source_language: Mapped[str]
    target_language: Mapped[str]
    source: Mapped[str]
    target: Mapped[str]
    # Digests of the languages and the source: of its words, and of its words with the values taken out.
    wording: Mapped[str] = mapped_column(index=True)
    pattern: Mapped[str] = mapped_column(index=True)
    author: Mapped[str]
    layer: Mapped[str]  # wizard or reviewed
    created_at: Mapped[datetime] = mapped_column(default=now)
    revoked_at: Mapped[datetime | None]
    revoked_by: Mapped[str | None]

    turn: Mapped[Turn] = relationship()
