"""What an imported corpus brings that a call does not."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base


class ImportedSpeaker(Base):
    """What the other corpus called a speaker. It may be their name, so it is never exported."""

    __tablename__ = "imported_speakers"

    label: Mapped[str] = mapped_column(primary_key=True)
    speaker_id: Mapped[str] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)


class Alignment(Base):
    """Which sentences translate each other. It holds while both revisions are their turn's best."""

    __tablename__ = "alignments"

    translation_id: Mapped[int] = mapped_column(
        ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True
    )
    transcript_id: Mapped[int] = mapped_column(ForeignKey("revisions.id", ondelete="CASCADE"), index=True)
    links: Mapped[list[Any]] = mapped_column(JSON)  # pairs of lists of positions
