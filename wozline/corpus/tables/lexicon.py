"""The pronunciations that a phonetician has reviewed."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from wozline.corpus.tables.base import Base, now


class LexiconEntry(Base):
    __tablename__ = "lexicon"

    language: Mapped[str] = mapped_column(primary_key=True)
    word: Mapped[str] = mapped_column(primary_key=True)
    variant: Mapped[int] = mapped_column(primary_key=True)  # 1 is the standard pronunciation
    phonemes: Mapped[str]
    non_word: Mapped[bool] = mapped_column(default=False)  # a misreading or a fragment
    author: Mapped[str]
    updated_at: Mapped[datetime] = mapped_column(default=now)
