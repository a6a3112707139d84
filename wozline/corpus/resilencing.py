"""Redacting again, in a restored backup, what was redacted since it was made."""

from collections.abc import Collection

from sqlalchemy import update
from sqlalchemy.orm import Session

from wozline.corpus.audit import audit
from wozline.corpus.ledger import Silencing
from wozline.corpus.review import queue
from wozline.corpus.review.redaction import silence, wipe, write_journal
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Event
from wozline.corpus.texts import REDACTED
from wozline.protocol import entries
from wozline.protocol.hypothesis import Hypothesis
from wozline.translation.store import ModelStore


def silence_again(corpus: Corpus, deed: Silencing) -> bool:
    """False if the call is not there. The words are not known, so whole texts go, and all its notes."""
    with corpus.writing() as session:
        if (call := session.get(Call, deed.call)) is None:
            return False
        wiped = set(deed.turns)
        for turn in call.turns:
            turn.note = ""
            if turn.number in wiped or any(
                track == turn.track and turn.start < end and turn.end > start
                for track, start, end in deed.spans
            ):
                wipe(session, turn, keep=None)
                queue.requeue(session, corpus.study, turn, transcribed=turn.start == turn.end)
                wiped.add(turn.number)
        _clean_files(session, corpus, deed, wiped)
        audit(session, "the ledger of redactions", "redacted", deed.call)
    ModelStore(corpus.study.data).retire([deed.call])
    return True


def _clean_files(session: Session, corpus: Corpus, deed: Silencing, wiped: Collection[int]) -> None:
    files = corpus.files(deed.call)
    for span in deed.spans:
        silence(files, *span)
    if files.journal.exists():
        journal = files.entries()
        for place, entry in enumerate(journal):
            if changes := _changes(entry, deed, wiped):
                journal[place] = entry.model_copy(update=changes)
                details = journal[place].model_dump(mode="json", exclude={"kind", "at"})
                session.execute(
                    update(Event).filter_by(call_id=deed.call, number=place).values(details=details)
                )
        write_journal(files, journal)


def _changes(entry: entries.Entry, deed: Silencing, wiped: Collection[int]) -> dict[str, object]:
    silenced = any(start <= entry.at <= end for _, start, end in deed.spans)
    match entry:
        case entries.Heard() if entry.turn in wiped:
            return {"hypothesis": Hypothesis(model=entry.hypothesis.model)}
        case entries.Replied() if entry.turn in wiped:
            return {"source": REDACTED, "translation": REDACTED}
        case entries.PromptStarted() if silenced:
            return {"text": REDACTED, "digest": ""}
        case entries.Enquired() if entry.values:
            return {"values": dict.fromkeys(entry.values, REDACTED)}
        case entries.KeyPressed() if silenced:
            return {"key": REDACTED}
    return {}
