"""Calls as plain data, for `wozline calls`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from wozline.corpus.markup import plain_text
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.texts import Text, best_of, texts_by_turn

Described = dict[str, Any]

_AT_ONCE = 200
_CALLS = select(Call).options(selectinload(Call.answers))
_TURNS = select(Turn.__table__).order_by(Turn.start)


def list_calls(corpus: Corpus) -> Iterator[Described]:
    with corpus.reading() as session:
        ids = session.scalars(select(Call.id).order_by(Call.started_at)).all()
        yield from describe_calls(session, corpus, ids)


def latest_synthetic_call(corpus: Corpus) -> Described | None:
    with corpus.reading() as session:
        latest = select(Call.id).where(Call.synthetic).order_by(Call.started_at.desc()).limit(1)
        return next(describe_calls(session, corpus, session.scalars(latest).all()), None)


def describe_calls(session: Session, corpus: Corpus, ids: Sequence[str]) -> Iterator[Described]:
    for start in range(0, len(ids), _AT_ONCE):
        wanted = ids[start : start + _AT_ONCE]
        calls = {call.id: call for call in session.scalars(_CALLS.where(Call.id.in_(wanted)))}
        theirs = Turn.call_id.in_(wanted)
        texts, turns = texts_by_turn(session, theirs), defaultdict(list)
        for turn in session.connection().execute(_TURNS.where(theirs)).all():
            turns[turn.call_id].append(_describe_turn(turn, texts[turn.id]))
        yield from (_describe_call(corpus, calls[one], turns[one]) for one in wanted)


def _describe_call(corpus: Corpus, call: Call, turns: list[Described]) -> Described:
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
        "turns": turns,
    }


def _describe_turn(turn: Any, texts: list[Text]) -> Described:
    """`turn` is a bare row of its table."""
    best = {language: plain_text(text) for language, text in best_of(texts).items()}
    machine = {text.language: text.text for text in texts if text.layer == "machine"}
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
