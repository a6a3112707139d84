"""Counting a call for the dashboard: its turns, words, corrections, waits and faults of audio."""

import math
import re
import time
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session, selectinload

from wozline.audio import g711
from wozline.corpus.checks import CLIPPED, QUIET_DB
from wozline.corpus.files import CallFiles
from wozline.corpus.markup import MarkupError, plain_text
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Event, Revision, Turn
from wozline.corpus.tables.review import FormerSpan
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.tallies import CallWords, Tally, Waits
from wozline.corpus.texts import best_texts

REPEATED = "*"
SUGGESTION_TAKEN, SUGGESTION_PASSED = "suggestion-taken", "suggestion-passed"
WITH_TEXTS = selectinload(Call.turns).defer(Turn.hypothesis).selectinload(Turn.revisions)

_EVENTS = ("identified", "turn-ended", "request", "prompt", "wizard", "closed")
_AT_ONCE = 20
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOISES = re.compile(r"\[\w+\]")
_WORD = re.compile(r"[^\W_]+")
_OUTDATED = select(Tally.call_id).where(
    Tally.stale, select(Call.status).where(Call.id == Tally.call_id).scalar_subquery() != "live"
)


def recount_stale(corpus: Corpus, seconds: float = math.inf) -> int:
    """Count the ended calls that are new or have changed, for about so long. Returns how many are left."""
    deadline = time.monotonic() + seconds
    while True:
        with corpus.reading() as session:
            if not (calls := session.scalars(_OUTDATED.limit(_AT_ONCE)).all()):
                return 0
            if time.monotonic() > deadline:
                return session.scalar(select(func.count()).select_from(_OUTDATED.subquery())) or 0
        for call in calls:
            with corpus.writing(call) as session:
                # Another process may have counted it meanwhile, or erased it.
                if session.scalar(select(Tally.stale).filter_by(call_id=call)):
                    _recount(corpus, session, call)
            if time.monotonic() > deadline:
                break


def _recount(corpus: Corpus, session: Session, call_id: str) -> None:
    call = session.get_one(Call, call_id, options=[WITH_TEXTS])
    events = session.scalars(
        select(Event).where(Event.call_id == call_id, Event.kind.in_(_EVENTS)).order_by(Event.number)
    ).all()
    kind = session.execute(select(Scenario.task, Scenario.subtask).filter_by(id=call.scenario)).first()
    first_changes = select(FormerSpan.turn_id, func.min(FormerSpan.created_at)).group_by(FormerSpan.turn_id)
    redrawn = dict(session.execute(first_changes.join(Turn).filter_by(call_id=call_id)).all())
    spoken = spoken_turns(call)
    actions = Counter(event.details["action"] for event in events if event.kind == "wizard")
    transcripts = [text for turn in spoken if (text := best_texts(turn).get(turn.language))]
    said = [word for text in transcripts for word in _words(_readable(text)) if not word.isdecimal()]
    missing = sum(event.details.get("missing", 0) for event in events if event.kind == "closed")
    figures = {
        "stale": False,
        "day": call.started_at.astimezone(corpus.study.schedule.time_zone).date(),
        "assisted": any(turn.mode == "assisted" for turn in spoken),
        "turns": len(spoken),
        "speech": sum(turn.end - turn.start for turn in spoken),
        "words": len(said),
        "flagged": sum(turn.flagged for turn in call.turns),
        "missing": min(1, missing / call.seconds) if call.seconds else 0,
        "prompts": " ".join(_prompts(events)),
        "suggested": actions[SUGGESTION_TAKEN] + actions[SUGGESTION_PASSED],
        "accepted": actions[SUGGESTION_TAKEN],
        **(kind._asdict() if kind else {}),
        **_corrections([turn for turn in call.turns if turn.track == "caller"], redrawn),
        **_faults(corpus.files(call_id), spoken),
    }
    session.execute(update(Tally).filter_by(call_id=call_id).values(figures))
    for table in (CallWords, Waits):
        session.execute(delete(table).filter_by(call_id=call_id))
    words = {
        "vocabulary": np.array(sorted({zlib.crc32(word.encode()) for word in said}), "<u4").tobytes(),
        "searchable": "\n".join(map(folded, searchable_texts(call))),
    }
    session.execute(insert(CallWords), [words | {"call_id": call_id}])
    if waits := _waits(events):
        session.execute(insert(Waits), [row | {"call_id": call_id} for row in waits])


def spoken_turns(call: Call) -> list[Turn]:
    """The caller's, but for those that a merge has left with neither length nor words."""

    def is_left_behind(turn: Turn) -> bool:
        transcript = best_texts(turn).get(turn.language)
        return turn.end == turn.start and not (transcript and transcript.text)

    return [turn for turn in call.turns if turn.track == "caller" and not is_left_behind(turn)]


def searchable_texts(call: Call) -> list[str]:
    return [
        text
        for turn in call.turns
        for text in (*map(_readable, best_texts(turn).values()), turn.note)
        if text
    ]


def folded(text: str) -> str:
    """As it is searched: without case, accents and punctuation."""
    return " ".join(_WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))))


def _readable(revision: Revision) -> str:
    try:
        return plain_text(revision)
    except MarkupError:
        return revision.text  # The checks before a release name it.


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOISES.sub(" ", unicodedata.normalize("NFC", text.lower())))


def _corrections(turns: Sequence[Turn], redrawn: Mapping[int, datetime]) -> dict[str, int]:
    """From the machine's text that the wizard saw, which a later recogniser may have bettered."""
    counts: Counter[str] = Counter()
    for turn in turns:
        offered: dict[str, str] = {}
        validated: dict[str, str] = {}
        for text in turn.revisions:
            if turn.id in redrawn and text.created_at >= redrawn[turn.id]:
                break  # Cutting or joining a text corrects nothing.
            if text.layer == "wizard":
                validated[text.language] = text.text
            elif text.layer == "machine" and text.language not in validated:
                offered[text.language] = text.text
        for language in validated.keys() & offered.keys():
            kind, right = (
                "transcript" if language == turn.language else "translation",
                _words(validated[language]),
            )
            counts[f"{kind}_words"] += len(right)
            counts[f"{kind}_edits"] += Levenshtein.distance(_words(offered[language]), right)
    names = (f"{kind}_{unit}" for kind in ("transcript", "translation") for unit in ("words", "edits"))
    return {name: counts[name] for name in names}


def _faults(files: CallFiles, turns: Sequence[Turn]) -> dict[str, int]:
    clipped = quiet = 0
    for turn in turns if files.track("caller").exists() else ():
        if len(samples := g711.decode(files.span("caller", turn.start, turn.end))):
            clipped += bool(np.mean(np.abs(samples) > 31_000) > CLIPPED)
            quiet += g711.power(samples) < 10 ** (QUIET_DB / 10)
    return {"clipped": clipped, "quiet": quiet}


def _prompts(events: Sequence[Event]) -> list[str]:
    names: list[str] = []
    last, again = None, False
    for event in events:
        if event.kind == "identified":
            names.clear()  # Asking again for consent or a code is no part of the dialog.
        elif event.kind == "request":
            again = event.details["again"]
        elif event.kind == "prompt":
            repeated = again or (event.details["wizard"] and event.details["digest"] == last)
            names.append((event.details["prompt"] or "-") + (REPEATED if repeated else ""))
            last, again = event.details["digest"], False
    return names


def _waits(events: Sequence[Event]) -> list[dict[str, Any]]:
    """By the journal's times, which stay true when a turn's boundaries are redrawn."""
    ends: dict[int, float] = {}
    waits: dict[str, list[str]] = defaultdict(list)
    for event in events:
        if event.kind == "turn-ended":
            ends[event.details["turn"]] = event.details["end"]
        elif event.kind == "prompt" and event.details["wizard"] and event.details["answers"] in ends:
            waits[event.details["wizard"]].append(f"{event.at - ends.pop(event.details['answers']):.1f}")
    return [{"wizard": wizard, "seconds": " ".join(seconds)} for wizard, seconds in waits.items()]
