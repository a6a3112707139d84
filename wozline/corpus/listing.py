"""Calls as plain data, for `wozline calls`."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from wozline.corpus.markup import plain_text
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.texts import best_texts

_CALLS = select(Call).options(
    selectinload(Call.turns).selectinload(Turn.revisions), selectinload(Call.answers)
)


def list_calls(corpus: Corpus) -> Iterator[dict[str, Any]]:
    with corpus.reading() as session:
        for call in session.scalars(_CALLS.order_by(Call.started_at).execution_options(yield_per=200)):
            yield _describe_call(corpus, call)


def describe_calls(corpus: Corpus, ids: Iterable[str]) -> Iterator[dict[str, Any]]:
    with corpus.reading() as session:
        for one in ids:
            if call := session.scalar(_CALLS.where(Call.id == one)):
                yield _describe_call(corpus, call)


def latest_synthetic_call(corpus: Corpus) -> dict[str, Any] | None:
    with corpus.reading() as session:
        call = session.scalar(_CALLS.where(Call.synthetic).order_by(Call.started_at.desc()).limit(1))
        return _describe_call(corpus, call) if call else None


def _describe_call(corpus: Corpus, call: Call) -> dict[str, Any]:
    files = corpus.files(call.id)
    return {
        "id": call.id,
        "started_at": call.started_at.isoformat(timespec="seconds"),
        "line": call.line,
        "synthetic": call.synthetic,
        "speaker": call.speaker_id,
        "reference": call.reference,
        "consent_version": call.consent_version,
        "scenario": call.scenario,
        "finished": call.finished,
        "outcome": call.outcome,
        "verdict": call.verdict,
        "score": call.score,
        "round": call.round,
        "pilot": call.pilot,
        "answers": {answer.question: answer.score for answer in call.answers},
        "status": call.status,
        "ending": call.ending,
        "seconds": round(call.seconds, 3),
        "caller_track": str(files.track("caller")),
        "station_track": str(files.track("station")),
        "journal": str(files.journal),
        "turns": [_describe_turn(turn) for turn in call.turns],
    }


def _describe_turn(turn: Turn) -> dict[str, Any]:
    best = {language: plain_text(revision) for language, revision in best_texts(turn).items()}
    machine = {revision.language: revision.text for revision in turn.revisions if revision.layer == "machine"}
    return {
        "number": turn.number,
        "track": turn.track,
        "language": turn.language,
        "start": round(turn.start, 3),
        "end": round(turn.end, 3),
        "mode": turn.mode,
        "recognised": machine.get(turn.language),
        "transcript": best.pop(turn.language, None),
        "translations": best,
        "meaning": (turn.hypothesis or {}).get("meaning"),
        "flagged": turn.flagged,
        "note": turn.note,
    }
