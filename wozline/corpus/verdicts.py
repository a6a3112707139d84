"""Storing how much of a call's scenario the automaton understood."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Call, Event
from wozline.dialog.requests.scoring import score
from wozline.protocol.entries import RequestState


def score_call(session: Session, call: Call, task: str, slots: Mapping[str, Mapping[str, Any]]) -> None:
    """A read passage asks for nothing, and what a wizard finished is for a person to judge."""
    events = select(Event).where(Event.call_id == call.id, Event.kind.in_(("request", "prompt")))
    standings, wizard_spoke_last = [], False
    for event in session.scalars(events.order_by(Event.number)):
        if event.kind == "request":
            standings.append(RequestState.model_validate(event.details))
        wizard_spoke_last = event.kind == "prompt" and (wizard_spoke_last or bool(event.details["wizard"]))
    answered = any(standing.status == "answered" for standing in standings)
    if standings and task != "read" and (answered or not wizard_spoke_last):
        call.verdict, call.score = score(task, slots, standings)
