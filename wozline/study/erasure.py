"""Erasing speakers and calls for good."""

import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wozline.corpus import ledger
from wozline.corpus.audit import audit
from wozline.corpus.files import leases_folder
from wozline.corpus.releases.register import releases_holding
from wozline.corpus.replay import replay
from wozline.corpus.scrubbing import rewrite_database, scrubbing_lock, unfinished_mark
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.speakers import Speaker
from wozline.errors import WozlineError
from wozline.study.codes import is_well_formed
from wozline.translation.store import ModelStore

_AT_ONCE = 500  # ids in one statement


@dataclass(frozen=True)
class Subject:
    speakers: list[str]
    calls: list[str]
    description: str


@dataclass(frozen=True)
class Erased:
    speakers: list[str]
    calls: list[str]
    models: list[str]
    releases: list[str]  # copies are out of the station's reach, so these are named and left as they are


def find_subject(corpus: Corpus, wanted: str) -> Subject:
    """The speakers and calls that a speaker's id, a guest's reference or a call's id stands for."""
    _catch_up(corpus)
    wanted, digits = wanted.strip(), re.sub(r"[\s.-]", "", wanted)
    with corpus.reading() as session:
        if speaker := session.get(Speaker, wanted.upper()):
            theirs = _calls_of(session, [speaker.id])
            name = f"{speaker.identity.name}, " if speaker.identity else ""
            return Subject([speaker.id], theirs, f"speaker {speaker.id} ({name}calls: {len(theirs)})")
        calls = session.scalars(select(Call).where((Call.id == wanted) | (Call.reference == digits))).all()
    if len(calls) > 1:
        ids = ", ".join(call.id for call in calls)
        raise WozlineError(
            f"Several calls have this reference: {ids}. Ask when they called, and give that id."
        )
    if calls:
        return Subject([], [calls[0].id], f"the call of {calls[0].started_at:%Y-%m-%d, %H:%M} UTC")
    if digits.isdecimal() and not is_well_formed(digits):
        raise WozlineError(f"{wanted} is no reference: a digit is wrong or missing.")
    raise WozlineError(f'No speaker, guest or call is known as "{wanted}". It may have been erased already.')


def erase(
    corpus: Corpus, actor: str, *, speakers: Collection[str] = (), calls: Collection[str] = ()
) -> Erased:
    """The ledger is written first, so an erasure that is cut short is finished by `replay_erasures`."""
    with scrubbing_lock(corpus):
        _catch_up(corpus)
        with corpus.reading() as session:
            calls = {*calls, *_calls_of(session, speakers)}
        ledger.enter(
            corpus.study, ledger.Erasure(at=now(), speakers=tuple(speakers), calls=tuple(sorted(calls)))
        )
        return _remove(corpus, actor, set(speakers), calls)


def replay_erasures(corpus: Corpus) -> Erased:
    """Erase again whatever the ledger names and a restored backup has brought back. Quick if nothing has."""
    with scrubbing_lock(corpus):
        speakers, calls = ledger.erased_ids(corpus.study)
        with corpus.reading() as session:
            back = speakers.intersection(session.scalars(select(Speaker.id)))
            present = {*session.scalars(select(Call.id)), *(path.name for path in _call_folders(corpus))}
        models = ModelStore(corpus.study.data)
        learned = {
            call
            for task in models.root.glob("[!.]*/")
            if (provenance := models.provenance(task.name))
            for call in provenance.calls
        }
        if not (back or calls & (present | learned) or unfinished_mark(corpus).exists()):
            return Erased([], [], [], [])
        _catch_up(corpus)
        return _remove(corpus, "the ledger of erasures", back, calls & (present | learned))


def _remove(corpus: Corpus, actor: str, speakers: set[str], calls: set[str]) -> Erased:
    unfinished_mark(corpus).touch(0o600)
    # Journals are replayed inside a transaction too, so none can bring a call back behind this one.
    with corpus.writing() as session:
        theirs = set(_calls_of(session, speakers))
        for subject in sorted(speakers) + sorted(calls - theirs):
            audit(session, actor, "erased", subject)
        calls = calls | theirs
        releases = releases_holding(session, calls)
        for folder in _call_folders(corpus):
            if folder.name in calls:
                shutil.rmtree(folder)  # A client that finds its call's folder gone hangs up.
        for some in _batches(calls):
            session.execute(delete(Call).where(Call.id.in_(some)))
        for some in _batches(speakers):
            session.execute(delete(Speaker).where(Speaker.id.in_(some)))
    retired = ModelStore(corpus.study.data).retire(calls) if calls else []
    rewrite_database(corpus)
    unfinished_mark(corpus).unlink()
    return Erased(sorted(speakers), sorted(calls), retired, releases)


def _catch_up(corpus: Corpus) -> None:
    """Only its journal may know yet whose a call is."""
    for lease in leases_folder(corpus.study.data).glob("*"):
        replay(corpus, lease.name)


def _calls_of(session: Session, speakers: Collection[str]) -> list[str]:
    return [
        call
        for some in _batches(speakers)
        for call in session.scalars(select(Call.id).where(Call.speaker_id.in_(some)))
    ]


def _batches(ids: Collection[str]) -> Iterator[list[str]]:
    ordered = sorted(ids)
    return (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE))


def _call_folders(corpus: Corpus) -> list[Path]:
    return list((corpus.study.data / "calls").glob("*"))
