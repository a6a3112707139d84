"""Who listened, exported or erased."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base, now


class AuditEntry(Base):
    """It outlives what it names, so it holds only ids, and never a speaker's name or words."""

    __tablename__ = "audit"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str] = mapped_column(index=True)
    action: Mapped[str] = mapped_column(index=True)
    subject: Mapped[str] = mapped_column(index=True)
