"""The transcription desk."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy.orm import Session

from wozline.audio import g711
from wozline.audio.g711 import Samples
from wozline.corpus.audit import audit_listening
from wozline.corpus.review import boundaries, queue, redaction, saving, undoing, views
from wozline.corpus.review.boundaries import Seconds
from wozline.corpus.tables.calls import Turn
from wozline.corpus.texts import MAX_TEXT, Conflict
from wozline.protocol.requests import Language
from wozline.wizard_ui.recordings import send_wav
from wozline.wizard_ui.routes.calls import CallId, find_turn
from wozline.wizard_ui.routes.turns import Number
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit, json_response

Span = tuple[Seconds, Seconds]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]
_TURN = "/api/desk/{call}/{number}"

routes = Routes()


class Wanted(BaseModel):
    job: Annotated[str, StringConstraints(pattern=r"^[\w-]{1,20}$")] = queue.TRANSCRIPT
    besides: Annotated[list[Number], Field(max_length=500)] = []
    call: CallId | None = None


class Unsaved(BaseModel):
    language: Language
    texts: Annotated[dict[Language, Text], Field(max_length=20)]
    labels: saving.LabelEdit | None = None


class Change(BaseModel):
    span: Span  # where the sender saw the turn


class Texts(Change):
    texts: dict[Language, saving.Edit]
    labels: saving.LabelEdit | None = None


class Stretch(Change):
    start: Seconds
    end: Seconds


class Rewording(Change):
    text: Text
    seen: int


class Split(Rewording):
    at: Seconds
    rest: Text


class Undoing(BaseModel):
    steps: Annotated[list[undoing.Step], Field(max_length=10)]


class Redacting(BaseModel):
    start: Seconds
    end: Seconds
    words: Annotated[str, StringConstraints(max_length=500)]
    transcript: Text
    seen: int


@routes.post("/api/desk/claims", EVERYONE)
def claim(visit: Visit, body: Wanted) -> dict[str, Any]:
    corpus = visit.console.corpus
    with corpus.writing() as session:
        turn = queue.claim(session, corpus.study, visit.user.name, body.job, body.besides, body.call)
    with corpus.reading() as session:
        turn = turn and session.get(Turn, turn.id)
        return {
            "turn": turn and views.describe(session, corpus, turn),
            "waiting": queue.waiting(session, corpus.study),
            "sorted": queue.is_sorted(session),
        }


@routes.post("/api/desk/previews", EVERYONE)
def preview(visit: Visit, body: Unsaved) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        return views.preview(session, body.language, body.texts, body.labels)


@routes.post(f"{_TURN}/lease", EVERYONE)
def hold(visit: Visit, call: CallId, number: Number) -> dict[str, Any]:
    """Anyone may open a turn, and is told if it is in another's hands."""
    corpus = visit.console.corpus
    with corpus.writing() as session:
        turn = find_turn(session, call, number)
        queue.require_settled(corpus, turn.call)
        holder = queue.hold(session, turn, visit.user.name)
    return _described(visit, call, number) | {"holder": holder}


@routes.get(f"{_TURN}/history", EVERYONE)
def history(visit: Visit, call: CallId, number: Number) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        return views.history(session, find_turn(session, call, number))


@routes.post(f"{_TURN}/skip", EVERYONE)
def skip(visit: Visit, call: CallId, number: Number, body: Wanted) -> None:
    with visit.console.corpus.writing() as session:
        queue.skip(session, find_turn(session, call, number), visit.user.name, body.job)


@routes.get(f"{_TURN}/audio", EVERYONE)
async def audio(
    visit: Visit, call: CallId, number: Number, start: Seconds, end: Seconds
) -> web.StreamResponse:
    """Any stretch of the turn's track."""
    corpus = visit.console.corpus

    def read() -> Samples:
        with corpus.writing() as session:
            turn = find_turn(session, call, number)
            if not (seconds := boundaries.track_seconds(corpus, turn)):
                raise web.HTTPNotFound(text=f"There is no recording of call {call}.")
            audit_listening(session, visit.user.name, call)
        return g711.decode(corpus.files(call).span(turn.track, start, min(end, seconds)))

    return await send_wav(visit.request, await asyncio.to_thread(read))


@routes.post(f"{_TURN}/texts", EVERYONE)
def save(visit: Visit, call: CallId, number: Number, body: Texts) -> web.Response:
    """The answer is bare, since the transcriber is waiting for the next turn."""
    try:
        with _changing(visit, call, number, body.span) as (session, turn):
            saving.save(session, visit.console.study, turn, body.texts, visit.user.name, body.labels)
    except Conflict as conflict:
        return _refusal(visit, call, number, conflict)
    return json_response(None)


@routes.post(f"{_TURN}/move", EVERYONE)
def move(visit: Visit, call: CallId, number: Number, body: Stretch) -> web.Response:
    def change(session: Session, turn: Turn) -> None:
        boundaries.move(session, visit.console.corpus, turn, body.start, body.end, visit.user.name)

    return _redraw(visit, call, number, body.span, change)


@routes.post(f"{_TURN}/add", EVERYONE)
def add(visit: Visit, call: CallId, number: Number, body: Stretch) -> web.Response:
    def change(session: Session, turn: Turn) -> int:
        return boundaries.add(session, visit.console.corpus, turn, body.start, body.end).number

    return _redraw(visit, call, number, body.span, change)


@routes.post(f"{_TURN}/split", EVERYONE)
def split(visit: Visit, call: CallId, number: Number, body: Split) -> web.Response:
    def change(session: Session, turn: Turn) -> int:
        saving.require_current(turn, turn.language, body.seen)
        corpus = visit.console.corpus
        return boundaries.split(session, corpus, turn, body.at, body.text, body.rest, visit.user.name).number

    return _redraw(visit, call, number, body.span, change)


@routes.post(f"{_TURN}/merge", EVERYONE)
def merge(visit: Visit, call: CallId, number: Number, body: Rewording) -> web.Response:
    def change(session: Session, turn: Turn) -> str:
        saving.require_current(turn, turn.language, body.seen)
        return boundaries.merge(session, visit.console.corpus, turn, body.text, visit.user.name)

    return _redraw(visit, call, number, body.span, change)


@routes.post(f"{_TURN}/undo", EVERYONE)
def undo(visit: Visit, call: CallId, number: Number, body: Undoing) -> web.Response:
    def change(session: Session, _turn: Turn) -> None:
        undoing.undo(session, visit.console.corpus, call, body.steps, visit.user.name)

    return _redraw(visit, call, number, None, change)


@routes.post(f"{_TURN}/redactions", EVERYONE)
def redact(visit: Visit, call: CallId, number: Number, body: Redacting) -> redaction.Redacted:
    wanted = redaction.Redaction(**body.model_dump())
    return redaction.redact(visit.console.corpus, call, number, wanted, visit.user.name)


@contextmanager
def _changing(visit: Visit, call: str, number: int, span: Span | None) -> Iterator[tuple[Session, Turn]]:
    with visit.console.corpus.writing() as session:
        turn = find_turn(session, call, number)
        queue.require_settled(visit.console.corpus, turn.call)
        if span not in (None, (turn.start, turn.end)):
            raise Conflict("This turn's boundaries have changed since you opened it.")
        yield session, turn


def _redraw(
    visit: Visit, call: str, number: int, span: Span | None, change: Callable[[Session, Turn], object]
) -> web.Response:
    """Answers with the turn as it is now, what `change` gave, and the steps that undo it."""
    try:
        with _changing(visit, call, number, span) as (session, turn):
            before = undoing.states(session, call)
            result = change(session, turn)
            steps = undoing.steps(before, undoing.states(session, call))
    except Conflict as conflict:
        return _refusal(visit, call, number, conflict)
    return json_response({"turn": _described(visit, call, number), "result": result, "steps": steps})


def _refusal(visit: Visit, call: str, number: int, conflict: Conflict) -> web.Response:
    return json_response({"error": str(conflict), "turn": _described(visit, call, number)}, 409)


def _described(visit: Visit, call: str, number: int) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        return views.describe(session, visit.console.corpus, find_turn(session, call, number))
