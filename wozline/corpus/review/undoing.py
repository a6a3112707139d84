"""Taking back a move, split, merge or new turn. It adds to the history, like any other change."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session, defer, selectinload

from wozline.corpus.labels import written_text
from wozline.corpus.markup import markup_text, plain_text
from wozline.corpus.review import boundaries, queue
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Revision, Turn
from wozline.corpus.texts import Conflict, best_texts, find_turn


class State(NamedTuple):
    start: boundaries.Seconds
    end: boundaries.Seconds
    transcript: int | None  # a revision's id, so that undoing cannot bring redacted words back


class Step(BaseModel):
    """What a change did to one turn."""

    number: int = Field(ge=0, lt=2**31)
    before: State
    after: State


def states(session: Session, call: str) -> dict[int, State]:
    turns = select(Turn).filter_by(call_id=call).options(defer(Turn.hypothesis), selectinload(Turn.revisions))
    return {turn.number: _state(turn) for turn in session.scalars(turns)}


def steps(before: dict[int, State], after: dict[int, State]) -> list[Step]:
    return [
        Step(number=number, before=before.get(number, State(now.start, now.start, None)), after=now)
        for number, now in after.items()
        if now != before.get(number)
    ]


def undo(session: Session, corpus: Corpus, call: str, done: Sequence[Step], author: str) -> None:
    turns = []
    for step in done:
        turn = find_turn(session, call, step.number)
        if turn is None or (turn.start, turn.end) != step.after[:2]:
            raise Conflict(f"Turn {step.number} has been redrawn since, so this cannot be undone.")
        before, after = (_transcript(turn, state) for state in (step.before, step.after))
        reworded = before is not after
        if reworded and written_text(turn) != (plain_text(after) if after else ""):
            raise Conflict(f"The text of turn {step.number} has changed since, so this cannot be undone.")
        boundaries.redraw(session, turn, step.before.start, step.before.end, author)
        if turn.end == turn.start:
            boundaries.retire(session, corpus, turn, author)
            continue
        if reworded:
            boundaries.reword(session, turn, markup_text(before) if before else "", author)
        if reworded or step.after.start == step.after.end:
            queue.requeue(
                session, corpus.study, turn, transcribed=bool(before and before.layer == "reviewed")
            )
        turns.append(turn)
    for turn in turns:
        boundaries.require_free(session, corpus, turn, turn.start, turn.end, moving=turn.id)


def _transcript(turn: Turn, state: State) -> Revision | None:
    return next((text for text in turn.revisions if text.id == state.transcript), None)


def _state(turn: Turn) -> State:
    transcript = best_texts(turn).get(turn.language)
    return State(turn.start, turn.end, transcript.id if transcript else None)
