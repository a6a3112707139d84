"""Turning what was read from elsewhere into calls, all of them or none."""

import secrets
import shutil
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy.orm import Session

from wozline.audio.files import wav_bytes
from wozline.audio.g711 import RATE, SILENCE
from wozline.config.study import Study
from wozline.corpus.audit import audit
from wozline.corpus.files import CallFiles
from wozline.corpus.ledger import erased_ids
from wozline.corpus.review.queue import requeue
from wozline.corpus.sentences import Link
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.imports import Alignment, ImportedSpeaker
from wozline.corpus.tables.speakers import Speaker
from wozline.corpus.texts import MAX_TEXT, best_texts
from wozline.errors import WozlineError
from wozline.protocol.requests import MAX_TURN_SECONDS

LINE = "import"


class Text(NamedTuple):
    text: str
    layer: str
    links: tuple[Link, ...] = ()  # of a translation whose alignment is known


@dataclass
class IncomingTurn:
    number: int
    language: str
    texts: dict[str, Text] = field(default_factory=dict)  # by language
    start: float = 0
    end: float = 0
    track: str = "caller"


@dataclass
class IncomingCall:
    id: str  # the same whenever the same thing is imported
    language: str
    turns: list[IncomingTurn]
    speaker: str = ""  # as the other corpus has it
    traits: dict[str, str] = field(default_factory=dict)
    scenario: str = ""
    ulaw: bytes = b""


class Imported(NamedTuple):
    calls: int
    turns: int
    known: int  # calls that the study has, or has erased


def check_text(text: str, place: str) -> str:
    if len(text) > MAX_TEXT or "\0" in text:
        raise WozlineError(f"{place}: a turn's text can hold at most {MAX_TEXT} characters, and no NUL.")
    return unicodedata.normalize("NFC", text)  # macOS may write an accent apart from its letter.


def store(corpus: Corpus, incoming: Iterable[IncomingCall], *, consent: str, author: str) -> Imported:
    """A call that was imported before only gains the texts and turns that it lacks."""
    _, erased = erased_ids(corpus.study)
    calls, written, known = [], dict[str, float](), 0
    try:
        # The audio goes first, so that live calls wait for the database only while rows are added.
        for call in incoming:
            if call.id in erased:
                known += 1
                continue
            with corpus.reading() as session:
                is_new = call.id not in written and session.get(Call, call.id) is None
            if is_new:
                written[call.id] = len(call.ulaw) / RATE
                _write_tracks(corpus.files(call.id), call.ulaw)
            known += call.id not in written
            call.ulaw = b""
            calls.append(call)
        with corpus.writing() as session:
            turns = sum(
                _add(session, corpus.study, call, written.get(call.id, 0), consent, author) for call in calls
            )
            audit(session, author, "imported", f"calls: {len(written)}")
    except BaseException:
        for name in written:
            shutil.rmtree(corpus.files(name).folder, ignore_errors=True)
        raise
    return Imported(len(written), turns, known)


def _write_tracks(files: CallFiles, ulaw: bytes) -> None:
    files.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    files.track("caller").write_bytes(wav_bytes(ulaw))
    files.track("station").write_bytes(wav_bytes(SILENCE * len(ulaw)))
    files.journal.touch()


def _add(
    session: Session, study: Study, incoming: IncomingCall, seconds: float, consent: str, author: str
) -> int:
    if (call := session.get(Call, incoming.id)) is None:
        call = Call(
            id=incoming.id,
            started_at=now(),
            line=LINE,
            language=incoming.language,
            status="completed",
            seconds=seconds,
            consented_at=0,
            consent_version=consent,
            speaker_id=_speaker(session, incoming),
            scenario=incoming.scenario or None,
            turns=[],
        )
        session.add(call)
    elif call.line != LINE:
        return 0
    elif incoming.speaker and not call.speaker_id:
        call.speaker_id, call.language = _speaker(session, incoming), incoming.language
    known = {turn.number: turn for turn in call.turns}
    for one in incoming.turns:
        if (old := known.get(one.number)) and (old.start, old.end) == (one.start, one.end):
            texts = len(old.revisions)
            _add_texts(session, old, one.texts, author)
            if len(old.revisions) > texts:
                transcript = best_texts(old).get(old.language)
                requeue(session, study, old, transcribed=bool(transcript and transcript.layer == "reviewed"))
        # The desk may have redrawn the turns of a recording since it was first imported.
        if old or (known and call.seconds):
            continue
        span = {"start": one.start, "end": one.end, "track": one.track}
        turn = Turn(number=one.number, language=one.language, mode="auto", revisions=[], **span)
        turn.due_at = now() if 0 < one.end - one.start <= MAX_TURN_SECONDS else None
        call.turns.append(turn)
        _add_texts(session, turn, one.texts, author)
    return len(call.turns) - len(known)


def _add_texts(session: Session, turn: Turn, texts: dict[str, Text], author: str) -> None:
    """Only where the turn has none yet, or has a machine's and this is a person's."""
    given = {language for language, text in texts.items() if text.layer != "machine"}
    best = {
        code: old for code, old in best_texts(turn).items() if old.layer != "machine" or code not in given
    }
    if turn.language in best and best[turn.language].text != texts.get(turn.language, ("",))[0]:
        return  # The translations are of another transcript.
    # The transcript goes first, or its translations would be older than it.
    for language, (text, layer, links) in sorted(texts.items(), key=lambda item: item[0] != turn.language):
        if language not in best:
            version = None if layer == "machine" else 1
            best[language] = Revision(
                language=language, layer=layer, text=text, author=author, version=version
            )
            turn.revisions.append(best[language])
            if links:
                session.flush()
                pair = {"translation_id": best[language].id, "transcript_id": best[turn.language].id}
                session.add(Alignment(links=list(links), **pair))


def _speaker(session: Session, call: IncomingCall) -> str | None:
    if not call.speaker:
        return None
    if session.get(Speaker, call.speaker):
        return call.speaker
    if known := session.get(ImportedSpeaker, call.speaker):
        return known.speaker_id
    while session.get(Speaker, pseudonym := f"R{secrets.randbelow(10**8):08}"):
        pass
    session.add(Speaker(id=pseudonym, attributes=call.traits))
    session.flush()
    session.add(ImportedSpeaker(label=call.speaker, speaker_id=pseudonym))
    return pseudonym
