"""Correcting, validating, flagging and replaying a turn, during its call or after it."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy.orm import Session

from wozline.audio import g711
from wozline.corpus import memory, texts
from wozline.corpus.tables.calls import Turn
from wozline.errors import WozlineError
from wozline.protocol.hub import Acted
from wozline.protocol.requests import MAX_TEXT_LENGTH, Language
from wozline.wizard_ui.recordings import send_wav
from wozline.wizard_ui.routes.calls import CallId, catch_up, describe_turn, find_turn, note_listening
from wozline.wizard_ui.routes.speech import translations_of
from wozline.wizard_ui.routing import EVERYONE, WIZARDS, Routes, Visit, json_response

Number = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[
    str, StringConstraints(max_length=MAX_TEXT_LENGTH, strip_whitespace=True, pattern=r"^[^\x00]*$")
]
_TURN = "/api/calls/{call}/turns/{number}"

routes = Routes()


class Edit(BaseModel):
    text: Text
    seen: int  # the version that the editor started from, or 0 for a machine's text


class Marks(BaseModel):
    flagged: bool | None = None
    note: Text | None = None
    seen_note: str = ""


class _Conflict(Exception):
    def __init__(self, field: str, author: str) -> None:
        self.field, self.author = field, author


@routes.post(f"{_TURN}/texts", WIZARDS)
async def validate(visit: Visit, call: CallId, number: Number, body: dict[Language, Edit]) -> web.Response:
    """The transcript, alone or with translations. A translation is right only for the text beside it."""
    languages, author = _languages(visit), visit.user.name

    def save(session: Session, turn: Turn) -> str:
        if turn.language not in body or not body.keys() <= {turn.language, *languages}:
            raise WozlineError(f'Send the transcript ("{turn.language}"), and only the study\'s languages.')
        before = texts.best_texts(turn)
        if reviewed := [text for text in before.values() if text.layer == "reviewed"]:
            raise WozlineError(f"{reviewed[0].author} has reviewed this turn, so it is closed to wizards.")
        changed = {key for key, edit in body.items() if key not in before or before[key].text != edit.text}
        reworded = turn.language in changed
        # A transcript that is validated already gets no new version, which would outdate its translations.
        if reworded or not before[turn.language].version:
            _revise(session, turn, turn.language, body[turn.language], author)
        for language in (languages if reworded else body.keys()) - {turn.language}:
            if language in body:
                _revise(session, turn, language, body[language], author)
            # A blank drops what was remembered for the old wording.
            memory.remember(
                session,
                turn,
                source_language=turn.language,
                target_language=language,
                source=body[turn.language].text,
                target=body[language].text if language in body else "",
                author=author,
                layer="wizard",
            )
        return "edit" if changed else "validate"

    return await _change(visit, call, number, save)


@routes.post(f"{_TURN}/translations", WIZARDS)
async def translate_again(visit: Visit, call: CallId, number: Number) -> web.Response:
    """Bring the machine's translations up to the transcript."""
    turn = await asyncio.to_thread(_read, visit, call, number)
    source = turn["language"]
    wording = turn["texts"].get(source, {}).get("text", "")
    fresh = {
        target: await translations_of(visit.console, wording, source, target)
        for target in _languages(visit) - {source}
    }

    def save(_session: Session, turn: Turn) -> None:
        transcript = texts.best_texts(turn).get(source)
        # A reply's translation is what the caller heard, whatever is done to its source later.
        if turn.track == "caller" and transcript and transcript.text == wording:
            for target, offers in fresh.items():
                if offers:
                    texts.add_machine_text(turn, target, offers[0].text, offers[0].engine)

    return await _change(visit, call, number, save)


@routes.route("PATCH", _TURN, EVERYONE)
async def mark(visit: Visit, call: CallId, number: Number, body: Marks) -> web.Response:
    def save(_session: Session, turn: Turn) -> str:
        if body.flagged is not None:
            turn.flagged = body.flagged
        if body.note is None:
            return "flag" if turn.flagged else "unflag"
        if turn.note != body.seen_note:
            raise _Conflict("note", "Somebody")
        turn.note = body.note
        return "note"

    return await _change(visit, call, number, save)


@routes.get(f"{_TURN}/audio", EVERYONE)
async def turn_audio(visit: Visit, call: CallId, number: Number) -> web.StreamResponse:
    turn = await asyncio.to_thread(_read, visit, call, number)
    span = visit.console.corpus.files(call).span
    ulaw = await asyncio.to_thread(span, turn["track"], turn["start"], turn["end"])
    visit.console.hub.command(Acted(call=call, wizard=visit.user.name, action="replay", turn=number))
    await asyncio.to_thread(note_listening, visit, call)
    return await send_wav(visit.request, g711.decode(ulaw))


def _languages(visit: Visit) -> set[str]:
    study = visit.console.study
    return {study.language, study.wizard_language, *study.translate_to}


def _revise(session: Session, turn: Turn, language: str, edit: Edit, author: str) -> None:
    try:
        texts.revise(session, turn, language, edit.text, layer="wizard", author=author, seen=edit.seen)
    except texts.StaleRevision as stale:
        raise _Conflict(language, stale.author) from None


def _read(visit: Visit, call: str, number: int) -> dict[str, Any]:
    catch_up(visit.console.corpus, call)
    with visit.console.corpus.reading() as session:
        return describe_turn(find_turn(session, call, number))


async def _change(
    visit: Visit, call: str, number: int, save: Callable[[Session, Turn], str | None]
) -> web.Response:
    """Runs `save` in a transaction, journals the action that it names, and shows every desk the result."""
    corpus, hub = visit.console.corpus, visit.console.hub

    def transact() -> tuple[str | None, dict[str, Any]]:
        catch_up(corpus, call)
        with corpus.writing() as session:
            turn = find_turn(session, call, number)
            session.refresh(turn, with_for_update=True)
            action = save(session, turn)
            session.flush()
            return action, describe_turn(turn)

    try:
        action, turn = await asyncio.to_thread(transact)
    except _Conflict as conflict:
        error = f"{conflict.author} has changed this text since you opened it."
        turn = await asyncio.to_thread(_read, visit, call, number)
        return json_response({"error": error, "field": conflict.field, "turn": turn}, 409)
    if action:
        hub.command(Acted(call=call, wizard=visit.user.name, action=action, turn=number))
    hub.announce("turn", call=call, turn=turn)
    return json_response(turn)
