"""Accounts, their passwords, and the sessions and one-use links that sign them in."""

import functools
import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, get_args

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, selectinload

from wozline.corpus.store import Corpus
from wozline.corpus.tables.accounts import Account, Ticket
from wozline.corpus.tables.base import now
from wozline.errors import WozlineError, did_you_mean

Role = Literal["admin", "wizard", "transcriber"]
ROLES: tuple[Role, ...] = get_args(Role)
SESSION_LIFE = timedelta(hours=16)
LINK_LIFE = timedelta(hours=24)
PASSWORD_LENGTHS = range(10, 257)

_hasher = PasswordHasher()


@dataclass(frozen=True)
class User:
    """The holder of a session."""

    name: str
    role: str
    came_by_link: bool  # and so may choose a password without giving the old one


@dataclass(frozen=True)
class Summary:
    name: str
    role: str
    disabled: bool
    has_password: bool
    sessions: int
    signed_in_at: datetime | None


def list_accounts(corpus: Corpus) -> list[Summary]:
    query = select(Account).order_by(Account.name).options(selectinload(Account.tickets))
    with corpus.reading() as session:
        return [
            Summary(
                account.name,
                account.role,
                account.disabled,
                account.password_hash is not None,
                sum(ticket.kind != "link" and ticket.expires_at > now() for ticket in account.tickets),
                account.signed_in_at,
            )
            for account in session.scalars(query)
        ]


def add(corpus: Corpus, name: str, role: str) -> str:
    """Returns a link with which its owner signs in and chooses a password."""
    name = canonical(name)
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
        raise WozlineError(f'"{name[:80]}" cannot be a name. Use up to 64 letters, digits and . _ - @')
    with corpus.writing() as session:
        if session.get(Account, name):
            raise WozlineError(f'The account "{name}" exists already.')
        session.add(account := Account(name=name, role=_known(role)))
        return _link(corpus, account)


def change(corpus: Corpus, name: str, *, role: str | None = None, disabled: bool | None = None) -> None:
    with corpus.writing() as session:
        admins = _admins(session)
        account = _find(session, name)
        if role is not None:
            account.role = _known(role)
        if disabled is not None:
            account.disabled = disabled
        if admins == [account] and (account.disabled or account.role != "admin"):
            raise WozlineError(f'"{account.name}" is the only admin. Make another one first.')
        if account.disabled:
            account.tickets.clear()


def revoke(corpus: Corpus, name: str) -> None:
    """End every session of the account, and void its link."""
    with corpus.writing() as session:
        session.execute(delete(Ticket).filter_by(account_name=_find(session, name).name))


def set_password(corpus: Corpus, name: str, password: str) -> None:
    """Whoever was signed in with the old one is signed out."""
    if len(password) not in PASSWORD_LENGTHS:
        raise WozlineError(f"A password needs {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]} characters.")
    hashed = _hasher.hash(password)
    with corpus.writing() as session:
        account = _find(session, name)
        account.password_hash = hashed
        account.tickets.clear()


def sign_in_link(corpus: Corpus, name: str) -> str:
    """It works once, and replaces the account's earlier link."""
    with corpus.writing() as session:
        account = _find(session, name)
        if account.disabled:
            raise WozlineError(f'The account "{account.name}" is disabled. Enable it first.')
        return _link(corpus, account)


def first_sign_in_link(corpus: Corpus) -> str | None:
    """A link for the first admin, who is created if need be, until some admin has a password."""
    with corpus.writing() as session:
        admins = _admins(session)
        if any(admin.password_hash for admin in admins):
            return None
        if not admins:
            admins = [session.merge(Account(name="admin", role="admin", disabled=False))]
        return _link(corpus, admins[0])


def sign_in(corpus: Corpus, name: str, password: str) -> str | None:
    """A session's token, or nothing when the name or the password is wrong."""
    with corpus.reading() as session:
        account = session.get(Account, canonical(name))
        hashed = account.password_hash if account else None
    try:
        # An unknown name takes as long as a known one.
        _hasher.verify(hashed or _decoy(), password)
    except VerificationError:
        return None
    with corpus.writing() as session:
        account = _find(session, name)
        if account.disabled or account.password_hash != hashed:
            return None
        return _start_session(account, "session")


def redeem_link(corpus: Corpus, token: str) -> str | None:
    """A session's token, or nothing when the link is used, expired or unknown."""
    with corpus.writing() as session:
        link = session.get(Ticket, _digest(token), with_for_update=True)
        if link is None or link.kind != "link" or link.expires_at <= now():
            return None
        account = link.account
        account.tickets.remove(link)
        return _start_session(account, "link-session")


def identify(corpus: Corpus, token: str) -> User | None:
    with corpus.reading() as session:
        ticket = session.get(Ticket, _digest(token))
        if ticket is None or ticket.kind == "link" or ticket.expires_at <= now():
            return None
        return User(ticket.account.name, ticket.account.role, ticket.kind == "link-session")


def sign_out(corpus: Corpus, token: str) -> None:
    with corpus.writing() as session:
        session.execute(delete(Ticket).filter_by(digest=_digest(token)))


def canonical(name: str) -> str:
    return name.strip().lower()


def _find(session: Session, name: str) -> Account:
    if account := session.get(Account, canonical(name)):
        return account
    known = session.scalars(select(Account.name))
    raise WozlineError(f'There is no account "{name}".{did_you_mean(name, known)}')


def _admins(session: Session) -> list[Account]:
    query = select(Account).filter_by(role="admin", disabled=False).order_by(Account.created_at)
    return list(session.scalars(query.with_for_update()))


def _known(role: str) -> str:
    if role.lower() not in ROLES:
        raise WozlineError(f'"{role}" is not a role. The roles are {", ".join(ROLES)}.')
    return role.lower()


def _link(corpus: Corpus, account: Account) -> str:
    account.tickets = [ticket for ticket in account.tickets if ticket.kind != "link"]
    # A browser keeps the part after "#" to itself, so no proxy logs it and no link preview spends it.
    return f"{corpus.study.console.url}/#/welcome/{_issue(account, 'link', LINK_LIFE)}"


def _start_session(account: Account, kind: str) -> str:
    account.signed_in_at = now()
    account.tickets = [ticket for ticket in account.tickets if ticket.expires_at > now()]
    return _issue(account, kind, SESSION_LIFE)


def _issue(account: Account, kind: str, life: timedelta) -> str:
    token = secrets.token_hex(20)
    account.tickets.append(Ticket(digest=_digest(token), kind=kind, expires_at=now() + life))
    return token


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@functools.cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())
