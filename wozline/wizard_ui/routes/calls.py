"""Stored calls: finding them, their turns and their recordings."""

import asyncio
from itertools import compress
from typing import Annotated, Any

import numpy as np
from aiohttp import web
from pydantic import Field, StringConstraints
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from wozline.audio import g711
from wozline.audio.files import HEADER_SIZE
from wozline.audio.g711 import RATE, Samples
from wozline.corpus import texts
from wozline.corpus.audit import audit_listening
from wozline.corpus.files import TRACKS
from wozline.corpus.markup import plain_text
from wozline.corpus.replay import replay
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Event, Turn
from wozline.corpus.tables.tallies import Tally
from wozline.corpus.tallies import WITH_TEXTS, recount_stale, spoken_turns
from wozline.study.progress.scope import FAULTS, round_names
from wozline.study.progress.search import CallFilter, best_match, find_calls
from wozline.wizard_ui.recordings import stream_wav
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit

CallId = Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z_-]{1,64}$")]
PAGE_SIZE = 50
COUNTING_SECONDS = 0.05  # for which a page waits while changed calls are tallied again

routes = Routes()


@routes.get("/api/calls", EVERYONE)
def list_calls(visit: Visit, offset: Annotated[int, Field(ge=0, lt=2**31)] = 0) -> dict[str, Any]:
    """The rest of the query is a `CallFilter`."""
    corpus, wanted = visit.console.corpus, CallFilter.model_validate(dict(visit.request.query))
    uncounted = recount_stale(corpus, COUNTING_SECONDS)
    with corpus.reading() as session:
        found = find_calls(session, wanted, corpus.study.schedule)
        query = (
            select(Call, *FAULTS.values()).join(Tally).where(Call.id.in_(found[offset : offset + PAGE_SIZE]))
        )
        calls = [
            _summary(call)
            | {"faults": list(compress(FAULTS, faults)), "match": best_match(call, wanted.terms)}
            for call, *faults in session.execute(query.options(WITH_TEXTS).order_by(Call.started_at.desc()))
        ]
        return {
            "calls": calls,
            "total": len(found),
            "page_size": PAGE_SIZE,
            "rounds": round_names(session),
            "uncounted": uncounted,
        }


@routes.get("/api/calls/{call}", EVERYONE)
def one_call(visit: Visit, call: CallId) -> dict[str, Any]:
    catch_up(visit.console.corpus, call)
    with visit.console.corpus.reading() as session:
        stored = session.get(Call, call, options=[selectinload(Call.turns).selectinload(Turn.revisions)])
        if stored is None:
            raise web.HTTPNotFound(text=f"There is no call {call}.")
        events = session.scalars(select(Event).filter_by(call_id=call).order_by(Event.number))
        return {
            **_summary(stored),
            "verdict": stored.verdict,
            "score": stored.score,
            "events": [{"kind": event.kind, "at": event.at, **event.details} for event in events],
            "turns": [describe_turn(turn) for turn in stored.turns],
        }


@routes.get("/api/calls/{call}/audio", EVERYONE)
async def call_audio(visit: Visit, call: CallId) -> web.StreamResponse:
    """Both tracks, mixed."""
    files = visit.console.corpus.files(call)
    try:
        length = min(files.track(track).stat().st_size for track in TRACKS) - HEADER_SIZE
    except FileNotFoundError:
        raise web.HTTPNotFound(text=f"There is no recording of call {call}.") from None

    def mixed(start: int, end: int) -> Samples:
        tracks = [g711.decode(files.span(track, start / RATE, end / RATE)) for track in TRACKS]
        samples: Samples = np.sum(tracks, axis=0).clip(-32768, 32767).astype(np.int16)
        return samples

    await asyncio.to_thread(note_listening, visit, call)
    return await stream_wav(visit.request, max(0, length), mixed)


def note_listening(visit: Visit, call: str) -> None:
    with visit.console.corpus.writing() as session:
        audit_listening(session, visit.user.name, call)


def catch_up(corpus: Corpus, call: str) -> None:
    """The database may lag behind the journal of a call that is live or has only just ended."""
    files = corpus.files(call)
    if files.lease.exists() and files.journal.exists():
        replay(corpus, call)


def find_turn(session: Session, call: str, number: int) -> Turn:
    if turn := texts.find_turn(session, call, number):
        return turn
    raise web.HTTPNotFound(text=f"Call {call} has no turn {number}.")


def describe_turn(turn: Turn) -> dict[str, Any]:
    best = texts.best_texts(turn)
    transcript = texts.last_edit(turn, turn.language)
    return {
        **{name: getattr(turn, name) for name in ("number", "track", "language", "start", "end", "mode")},
        "hypothesis": turn.hypothesis,
        "flagged": turn.flagged,
        "note": turn.note,
        "texts": {
            language: {
                "text": plain_text(text),
                "layer": text.layer,
                "author": text.author,
                "version": text.version or 0,
                # A person's translation of a transcript that has changed since.
                "outdated": bool(text.version and transcript and text.id < transcript.id),
            }
            for language, text in best.items()
        },
    }


def _summary(call: Call) -> dict[str, Any]:
    spoken = spoken_turns(call)
    transcripts = [text for turn in spoken if (text := texts.best_texts(turn).get(turn.language))]
    return {
        **{name: getattr(call, name) for name in ("id", "started_at", "line", "status", "seconds")},
        **{name: getattr(call, name) for name in ("synthetic", "pilot", "round", "speaker_id")},
        "assisted": any(turn.mode == "assisted" for turn in spoken),
        "caller_turns": len(spoken),
        "validated": sum(text.layer != "machine" for text in transcripts),
        "flagged": sum(turn.flagged for turn in call.turns),
        "first_words": next((plain_text(text) for text in transcripts if text.text), ""),
    }
