"""Speakers, their erasure, rounds and the audit log. Only admins learn who a speaker is."""

import asyncio
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, Field
from sqlalchemy import select

from wozline.corpus.audit import audit_entries
from wozline.corpus.spreadsheets import MAX_BYTES
from wozline.corpus.tables.audit import AuditEntry
from wozline.corpus.tables.calls import Call
from wozline.study import erasure, rounds, speakers
from wozline.study.importing import Imported, import_speakers
from wozline.study.namesakes import Namesakes
from wozline.wizard_ui.routing import ADMINS, Routes, Visit, read_body

PAGE_SIZE = 50
Words = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Offset = Annotated[int, Field(ge=0, lt=2**31)]
_OF_A_CALL = (
    "id",
    "started_at",
    "status",
    "seconds",
    "scenario",
    "finished",
    "consent_version",
    "round",
    "pilot",
)

routes = Routes()


class Subject(BaseModel):
    subject: Words


class Marking(Subject):
    pilot: bool


class NewRound(BaseModel):
    name: Words
    pilot: bool = False


@routes.get("/api/speakers", ADMINS)
def list_speakers(visit: Visit, search: Words = "", offset: Offset = 0) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        found = speakers.find_speakers(session, search)
        shown = speakers.describe_speakers(session, visit.console.study, found[offset : offset + PAGE_SIZE])
        more = offset + PAGE_SIZE < len(found)
        return {"speakers": list(shown), "total": len(found), "next": offset + PAGE_SIZE if more else None}


@routes.post("/api/speakers", ADMINS)
async def import_list(visit: Visit, file: Words = "the list", namesakes: Namesakes | None = None) -> Imported:
    content = await read_body(visit.request, MAX_BYTES)
    return await asyncio.to_thread(
        import_speakers, visit.console.corpus, content, file, visit.user.name, namesakes
    )


@routes.get("/api/speakers/{speaker}", ADMINS)
def one_speaker(visit: Visit, speaker: Words) -> dict[str, Any]:
    theirs = select(*(getattr(Call, name) for name in _OF_A_CALL)).filter_by(speaker_id=speaker)
    with visit.console.corpus.reading() as session:
        for found in speakers.describe_speakers(session, visit.console.study, [speaker]):
            return found | {
                "history": [row._asdict() for row in session.execute(theirs.order_by(Call.started_at))]
            }
    raise web.HTTPNotFound(text=f"There is no speaker {speaker}.")


@routes.post("/api/speakers/{speaker}/code", ADMINS)
def renew_code(visit: Visit, speaker: Words) -> None:
    with visit.console.corpus.writing() as session:
        speakers.renew_code(session, speaker, visit.user.name)


@routes.get("/api/erasures", ADMINS)
def what_would_go(visit: Visit, subject: Words) -> erasure.Subject:
    return erasure.find_subject(visit.console.corpus, subject)


@routes.post("/api/erasures", ADMINS)
def erase(visit: Visit, body: Subject) -> erasure.Erased:
    found = erasure.find_subject(visit.console.corpus, body.subject)
    return erasure.erase(visit.console.corpus, visit.user.name, speakers=found.speakers, calls=found.calls)


@routes.get("/api/rounds", ADMINS)
def list_rounds(visit: Visit) -> list[dict[str, Any]]:
    with visit.console.corpus.reading() as session:
        return rounds.list_rounds(session)


@routes.post("/api/rounds", ADMINS)
def start_round(visit: Visit, body: NewRound) -> None:
    with visit.console.corpus.writing() as session:
        rounds.start_round(session, body.name, body.pilot, visit.user.name)


@routes.route("PUT", "/api/pilot", ADMINS)
def mark_pilot(visit: Visit, body: Marking) -> None:
    with visit.console.corpus.writing() as session:
        rounds.mark_pilot(session, [body.subject], body.pilot, visit.user.name)


@routes.get("/api/audit", ADMINS)
def audit_log(visit: Visit, search: Words = "", action: Words = "", offset: Offset = 0) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        found = audit_entries(session, search=search, action=action, limit=PAGE_SIZE + 1, offset=offset)
        return {
            "entries": found[:PAGE_SIZE],
            "actions": session.scalars(
                select(AuditEntry.action).distinct().order_by(AuditEntry.action)
            ).all(),
            "next": offset + PAGE_SIZE if len(found) > PAGE_SIZE else None,
        }
