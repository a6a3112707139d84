"""Studies with speakers and calls, made by inserting rows."""

import secrets

from sqlalchemy import func, select

from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity, Speaker


def enrol(corpus, count, name="Speaker", **attributes):
    """Speakers who have been dealt nothing yet."""
    with corpus.writing() as session:
        first = session.scalar(select(func.count()).select_from(Speaker)) + 1
        speakers = [
            Speaker(
                id=f"S{number:06}",
                attributes=attributes,
                identity=Identity(
                    number=number, name=name, code=f"{number:09}", token=secrets.token_urlsafe(16)
                ),
            )
            for number in range(first, first + count)
        ]
        session.add_all(speakers)
    return speakers


def dealt(corpus, **where):
    with corpus.reading() as session:
        return session.scalars(select(Scenario).filter_by(**where).order_by(Scenario.id)).all()


def add_call(session, scenario, said=(), **columns):
    columns = {"line": "sip", "language": "it", "status": "completed", "finished": True} | columns
    call = Call(
        id=secrets.token_hex(8),
        started_at=now(),
        speaker_id=scenario.speaker_id,
        scenario=scenario.id,
        **columns,
    )
    for number, text in enumerate(said):
        heard = Revision(language="it", layer="machine", text=text, author="test")
        call.turns.append(
            Turn(number=number, language="it", start=number, end=number + 1, mode="auto", revisions=[heard])
        )
    session.add(call)
    return call
