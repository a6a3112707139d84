"""Finding speakers, and how far each has come."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.store import Corpus
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.study.assignment import FINISHED, next_scenario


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
