"""Who may use the console, and how they are signed in."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wozline.corpus.tables.base import Base, now


class Account(Base):
    """Revisions and journals name their authors, so an account is disabled and never deleted."""

    __tablename__ = "accounts"

    name: Mapped[str] = mapped_column(primary_key=True)
    role: Mapped[str]  # admin, wizard or transcriber
    password_hash: Mapped[str | None]
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    signed_in_at: Mapped[datetime | None]

    tickets: Mapped[list["Ticket"]] = relationship(back_populates="account", cascade="all, delete-orphan")


class Ticket(Base):
    """A session or a sign-in link. Only its token's hash is kept."""

    __tablename__ = "tickets"

    digest: Mapped[str] = mapped_column(primary_key=True)
    account_name: Mapped[str] = mapped_column(ForeignKey("accounts.name"), index=True)
    kind: Mapped[str]  # "link", "session", or "link-session" until its holder has chosen a password
    expires_at: Mapped[datetime]

    account: Mapped[Account] = relationship(back_populates="tickets")
