"""Bringing a speaker list into a study: all of it, or nothing."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import insert, select
from sqlalchemy.orm import Session, joinedload

from wozline.corpus.audit import audit
from wozline.corpus.ledger import erased_ids
from wozline.corpus.store import Corpus
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.errors import WozlineError
from wozline.study.codes import new_code, new_token, unused
from wozline.study.namesakes import Namesakes, match_rows, values_of
from wozline.study.speaker_list import Row, Use, read_list


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    unchanged: int
    columns: dict[str, Use]
    notices: list[str]


def import_speakers(
    corpus: Corpus, content: bytes, file_name: str, actor: str, namesakes: Namesakes | None = None
) -> Imported:
    with corpus.reading() as session:
        private = {column for details in session.scalars(select(Identity.details)) for column in details}
    try:
        listed = read_list(content, corpus.study.privacy, private)
        private |= {column for column, use in listed.uses.items() if use == "private"}
        with corpus.writing() as session:
            identities = session.scalars(
                select(Identity).options(joinedload(Identity.speaker)).order_by(Identity.number)
            ).all()
            matches = match_rows(listed.rows, identities, namesakes)
            known = [(row, matches.known[row.number]) for row in listed.rows if row.number in matches.known]
            updated = sum(_update(identity, row, private) for row, identity in known)
            new = [row for row in listed.rows if row.number not in matches.known]
            taken = {*erased_ids(corpus.study)[0], *(identity.speaker_id for identity in identities)}
            ids = unused(lambda: f"S{secrets.randbelow(10**6):06}", taken)
            codes = unused(new_code, {identity.code for identity in identities})
            _add(session, new, private, ids, codes, first=identities[-1].number + 1 if identities else 1)
            if new or updated:
                audit(session, actor, "imported", f"{len(new)} new speakers, {updated} updated")
    except WozlineError as error:
        faults = [f"{file_name}: {fault}" for fault in str(error).splitlines()]
        raise WozlineError("\n".join([*faults, "Nothing was imported."])) from None
    return Imported(len(new), updated, len(known) - updated, listed.uses, listed.notices + matches.notices)


def _divided(values: dict[str, str], private: set[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Attributes, and details."""
    attributes = {column: value for column, value in values.items() if column not in private}
    return attributes, {column: value for column, value in values.items() if column in private}


def _update(identity: Identity, row: Row, private: set[str]) -> bool:
    before = identity.name, identity.speaker.attributes, identity.details
    after = row.name, *_divided(values_of(identity) | row.values, private)
    identity.name, identity.speaker.attributes, identity.details = after
    return before != after


def _add(
    session: Session, rows: list[Row], private: set[str], ids: Iterator[str], codes: Iterator[str], first: int
) -> None:
    speakers, identities = [], []
    for number, row in enumerate(rows, first):
        attributes, details = _divided(row.values, private)
        speakers.append({"id": next(ids), "attributes": attributes})
        identities.append(
            {"speaker_id": speakers[-1]["id"], "number": number, "name": row.name, "details": details}
            | {"code": next(codes), "token": new_token()}
        )
    if rows:
        session.execute(insert(Speaker), speakers)
        session.execute(insert(Identity), identities)
