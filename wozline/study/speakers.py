"""Finding speakers, and how far each has come."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.audit import audit
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.errors import WozlineError
from wozline.study.assignment import FINISHED, next_scenario
from wozline.study.codes import new_code, new_token, unused
from wozline.study.sheets import PAGE_PATH

_AT_ONCE = 500
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Standing:
    scenario: str | None = None
    position: int | None = None
    all_done: bool = False
    last_call: bool = False


def speaker_by_token(session: Session, token: str) -> Speaker | None:
    return session.scalar(select(Speaker).join(Identity).where(Identity.token == token))


def standing_of(corpus: Corpus, speaker_id: str) -> Standing:
    with corpus.writing() as session:
        if (speaker := session.get(Speaker, speaker_id)) is None:
            return Standing()
        scenario, position = next_scenario(session, corpus.study, speaker) or (None, None)
        done = session.scalars(
            select(FINISHED).select_from(Scenario).where(Scenario.speaker_id == speaker_id)
        ).all()
    return Standing(
        scenario, position, all_done=bool(done) and all(done), last_call=len(done) - sum(done) <= 1
    )


def find_speakers(session: Session, search: str = "") -> list[str]:
    """The ids of those in whom every word of `search` is found, in the order of import."""
    rows = session.execute(
        select(Speaker.id, Identity.name, Identity.code, Speaker.attributes, Identity.details)
        .outerjoin(Identity)
        .order_by(Identity.number.nulls_last(), Speaker.id)
    )
    words = _folded(search).split()
    found = []
    for speaker, name, code, attributes, details in rows:
        known = _folded(
            " ".join([speaker, name or "", code or "", *map(str, (attributes | (details or {})).values())])
        )
        if all(word in known for word in words):
            found.append(speaker)
    return found


def describe_speakers(session: Session, study: Study, ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    """With who they are, so for the researcher's eyes only. Imported recordings give no names."""
    completed = (Call.speaker_id == Speaker.id) & (Call.status == "completed")
    dealt = select(func.count()).select_from(Scenario).where(Scenario.speaker_id == Speaker.id)
    progress = {
        "calls": select(func.count()).where(completed),
        "last_call": select(func.max(Call.started_at)).where(completed),
        "scenarios": dealt,
        "finished": dealt.where(FINISHED),
    }
    query = select(Speaker, Identity, *(each.scalar_subquery() for each in progress.values())).outerjoin(
        Identity
    )
    for start in range(0, len(ids), _AT_ONCE):
        some = ids[start : start + _AT_ONCE]
        rows = {row[0].id: row for row in session.execute(query.where(Speaker.id.in_(some)))}
        for speaker, identity, *figures in (rows[wanted] for wanted in some if wanted in rows):
            yield {
                "id": speaker.id,
                "name": identity and identity.name,
                "code": identity and identity.code,
                "link": identity and study.phone.url + PAGE_PATH.format(token=identity.token),
                "attributes": speaker.attributes,
                "private": identity.details if identity else {},
                **dict(zip(progress, figures, strict=True)),
            }


def renew_code(session: Session, speaker: str, actor: str) -> Identity:
    """For a sheet that was lost: its code and its link stop working."""
    if (identity := session.get(Identity, speaker)) is None:
        raise WozlineError(f'No listed speaker has the id "{speaker}".')
    identity.code = next(unused(new_code, set(session.scalars(select(Identity.code)))))
    identity.token = new_token()
    audit(session, actor, "renewed code", speaker)
    return identity


def _folded(text: str) -> str:
    """Without case and accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
