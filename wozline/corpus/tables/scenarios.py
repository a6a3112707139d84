"""The scenarios that speakers were dealt."""

from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base


class Scenario(Base):
    """It holds all that its sheet shows, so a printed sheet stays true when the task model changes."""

    __tablename__ = "scenarios"
    __table_args__ = (UniqueConstraint("speaker_id", "position"), Index(None, "condition", "task", "subtask"))

    id: Mapped[str] = mapped_column(primary_key=True)
    speaker_id: Mapped[str] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"))
    position: Mapped[int]  # on the speaker's sheet, from 1
    condition: Mapped[str]  # what the speaker is shown: visual, written or read
    task: Mapped[str]
    subtask: Mapped[str]
    slots: Mapped[dict[str, Any]]  # the concept, value and text of each
    text: Mapped[str]  # the written form, or the passage
    card: Mapped[str] = mapped_column(deferred=True)  # SVG
