"""Turns that wait in the database for a recogniser."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select

from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Turn
from wozline.corpus.texts import add_hypothesis
from wozline.protocol.hypothesis import Hypothesis

LEASE_SECONDS = 30


@dataclass(frozen=True)
class WaitingTurn:
    id: int
    call: str
    number: int
    language: str
    ulaw: bytes


def claim(corpus: Corpus) -> WaitingTurn | None:
    """Lease the turn that has waited longest. If its holder dies, it comes up again."""
    due = select(Turn).where(Turn.due_at <= now()).order_by(Turn.due_at).limit(1)
    with corpus.reading() as session:
        if session.scalar(due) is None:
            return None
    with corpus.writing() as session:
        if (turn := session.scalar(due)) is None:
            return None
        turn.due_at = now() + timedelta(seconds=LEASE_SECONDS)
    return load(corpus, turn.id)


def load(corpus: Corpus, turn_id: int) -> WaitingTurn | None:
    """None if the turn has been deleted meanwhile."""
    with corpus.reading() as session:
        if (turn := session.get(Turn, turn_id)) is None:
            return None
        ulaw = corpus.files(turn.call_id).span(turn.track, turn.start, turn.end)
        return WaitingTurn(turn.id, turn.call_id, turn.number, turn.language, ulaw)


def postpone(corpus: Corpus, waiting: WaitingTurn, seconds: float) -> None:
    with corpus.writing(waiting.call) as session:
        if (turn := session.get(Turn, waiting.id)) and turn.due_at:
            turn.due_at = now() + timedelta(seconds=seconds)


def complete(corpus: Corpus, waiting: WaitingTurn, hypothesis: Hypothesis) -> None:
    with corpus.writing(waiting.call) as session:
        if turn := session.get(Turn, waiting.id):
            add_hypothesis(turn, hypothesis)
