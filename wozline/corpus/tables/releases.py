"""What has left the study, and which calls it held."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base, now


class Release(Base):
    """A frozen release, or a plain export, which has no name and no checksums."""

    __tablename__ = "releases"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None] = mapped_column(unique=True)
    path: Mapped[str]
    author: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    digest: Mapped[str | None]  # SHA-256 of its list of checksums
    statistics: Mapped[dict[str, Any]]


class ReleasedCall(Base):
    __tablename__ = "released_calls"

    # No foreign key: an erased call has still been released.
    call_id: Mapped[str] = mapped_column(primary_key=True)
    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), primary_key=True)
