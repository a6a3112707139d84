"""Removing spoken personal data for good. Nothing else in a corpus is ever overwritten."""

import os
import re
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from wozline.audio.files import HEADER_SIZE
from wozline.audio.g711 import RATE, SILENCE
from wozline.corpus import ledger
from wozline.corpus.audit import audit
from wozline.corpus.files import TRACKS, CallFiles
from wozline.corpus.markup import plain_text, resolve
from wozline.corpus.releases.register import releases_holding
from wozline.corpus.review import queue
from wozline.corpus.review.saving import require_current
from wozline.corpus.review.traces import any_of, cleaned, phrases, telling
from wozline.corpus.scrubbing import rewrite_database, scrubbing_lock, unfinished_mark
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Event, Revision, Turn
from wozline.corpus.tables.labels import LabelRevision
from wozline.corpus.tables.lexicon import LexiconEntry
from wozline.corpus.tables.memory import MemoryEntry
from wozline.corpus.tables.review import FormerSpan, Judgement, SecondTranscript
from wozline.corpus.texts import REDACTED, best_texts, find_turn, revise
from wozline.errors import WozlineError
from wozline.protocol import entries
from wozline.protocol.hypothesis import Hypothesis
from wozline.translation.store import ModelStore


@dataclass(frozen=True)
class Redaction:
    start: float
    end: float
    words: str  # as written, by which they are found in the rest of the call
    transcript: str  # the markup that stays
    seen: int


@dataclass(frozen=True)
class Redacted:
    turns: list[int]  # whose texts were overwritten
    also_said_in: list[int]  # turns that need a redaction of their own, since only a listener can place it
    models: list[str]
    releases: list[str]  # copies are out of the station's reach, so these are named and left as they are
    warning: str | None


def redact(corpus: Corpus, call: str, number: int, redaction: Redaction, actor: str) -> Redacted:
    """Doing it again is harmless, and finishes one that was cut short."""
    with scrubbing_lock(corpus):
        with corpus.writing() as session:
            if (turn := find_turn(session, call, number)) is None:
                raise WozlineError(f"Call {call} has no turn {number}.")
            _check(corpus, turn, redaction)
            unfinished_mark(corpus).touch(0o600)
            wiped, also = _overwrite(session, corpus, turn, redaction, actor)
            audit(session, actor, "redacted", f"{call}, {redaction.start:.2f} to {redaction.end:.2f} s")
        retired, warning = ModelStore(corpus.study.data).retire([call]), None
        try:
            rewrite_database(corpus)
            unfinished_mark(corpus).unlink()
        except WozlineError as error:
            warning = str(error)
    # Rewriting has waited for any export that was under way, so that one is named too.
    with corpus.reading() as session:
        return Redacted(wiped, also, retired, releases_holding(session, [call]), warning)


def _check(corpus: Corpus, turn: Turn, redaction: Redaction) -> None:
    queue.require_settled(corpus, turn.call)
    require_current(turn, turn.language, redaction.seen)
    if turn.end > turn.start and not max(redaction.start, turn.start) < min(redaction.end, turn.end):
        raise WozlineError("Select the stretch of this turn in which the words are said.")
    if not re.search(r"\w", redaction.words):
        raise WozlineError("Give the words that are to go.")
    for text in (redaction.transcript, *resolve(redaction.transcript)):
        if found := any_of(phrases(redaction.words)).search(text.replace(REDACTED, "")):
            raise WozlineError(f'The transcript still holds "{found[0]}". Write {REDACTED} in its place.')


def _overwrite(
    session: Session, corpus: Corpus, turn: Turn, redaction: Redaction, actor: str
) -> tuple[list[int], list[int]]:
    start, end, words = redaction.start, redaction.end, any_of(telling(redaction.words))
    former = select(FormerSpan.turn_id).join(Turn).filter_by(call_id=turn.call_id, track=turn.track)
    once_there = set(session.scalars(former.where(FormerSpan.start < end, FormerSpan.end > start)))
    # The other track may hold an echo.
    silences, wiped, also = [(track, start, end) for track in TRACKS], [], []
    for other in turn.call.turns:
        other.note = words.sub(REDACTED, other.note)
        says = _says(other, words)
        there = other is turn or (other.track == turn.track and other.start < end and other.end > start)
        if says and other.track == "station" and other is not turn:
            silences.append(("station", other.start, other.end))
        elif not there and other.id not in once_there:
            also += [other.number] * says
            continue
        # A turn that has since moved away keeps what a person heard in it.
        current = best_texts(other).get(other.language)
        clean = (
            current and current.layer == "reviewed" and not there and not words.search(plain_text(current))
        )
        wipe(session, other, keep=current if clean else None)
        if other is turn:
            text = redaction.transcript
            revise(session, turn, turn.language, text, layer="reviewed", author=actor, seen=redaction.seen)
        done = bool(clean) or other is turn or other.start == other.end
        queue.requeue(session, corpus.study, other, transcribed=done)
        wiped.append(other.number)
    _forget_pronunciations(session, turn.language, redaction.words)
    files = corpus.files(turn.call_id)
    heard = files.entries() if files.journal.exists() else []
    journal = list(cleaned(heard, redaction.words, start, end, wiped))
    for place, entry in enumerate(journal):
        if entry != heard[place]:
            event = update(Event).filter_by(call_id=turn.call_id, number=place)
            session.execute(event.values(details=entry.model_dump(mode="json", exclude={"kind", "at"})))
            if isinstance(entry, entries.PromptStarted):
                silences.append(("station", entry.at, entry.at + entry.seconds))
    ledger.enter(
        corpus.study, ledger.Silencing(at=now(), call=turn.call_id, turns=tuple(wiped), spans=tuple(silences))
    )
    for span in silences:
        silence(files, *span)
    if journal:
        write_journal(files, journal)
    return wiped, also


def _says(turn: Turn, words: re.Pattern[str]) -> bool:
    heard = Hypothesis(**turn.hypothesis).transcripts if turn.hypothesis else ()
    return any(words.search(one.text) for one in turn.revisions) or any(
        words.search(one.text) for one in heard
    )


def wipe(session: Session, turn: Turn, keep: Revision | None) -> None:
    """Whole texts go, since no search finds a name that was misheard or translated."""
    turn.hypothesis, turn.due_at, turn.note = None, None, ""
    for revision in turn.revisions:
        if revision is not keep and revision.text:
            revision.text = REDACTED
    session.execute(delete(MemoryEntry).filter_by(turn_id=turn.id))
    session.execute(delete(Judgement).filter_by(turn_id=turn.id))
    session.execute(delete(LabelRevision).filter_by(turn_id=turn.id))
    firsts = [revision.id for revision in turn.revisions]
    session.execute(delete(SecondTranscript).where(SecondTranscript.first_id.in_(firsts)))


def _forget_pronunciations(session: Session, language: str, words: str) -> None:
    """Of the words that no text holds any more."""
    listed = LexiconEntry.word.in_(re.findall(r"\w+(?:['-]\w+)*", words.lower()))
    for entry in session.scalars(select(LexiconEntry).filter_by(language=language).where(listed)).all():
        uses = select(Revision.id).where(Revision.text.icontains(entry.word, autoescape=True))
        if session.scalar(uses.limit(1)) is None:
            session.delete(entry)


def silence(files: CallFiles, track: str, start: float, end: float) -> None:
    if files.track(track).exists() and (length := len(files.span(track, start, end))):
        with files.track(track).open("r+b") as file:
            file.seek(HEADER_SIZE + round(start * RATE))
            file.write(SILENCE * length)
            file.flush()
            os.fsync(file.fileno())


def write_journal(files: CallFiles, journal: list[entries.Entry]) -> None:
    """Every entry keeps its line, by which replay knows what it has done."""
    draft = files.journal.with_suffix(".new")
    draft.touch(0o600)
    with draft.open("wb") as file:
        file.writelines(entry.model_dump_json().encode() + b"\n" for entry in journal)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(files.journal)
