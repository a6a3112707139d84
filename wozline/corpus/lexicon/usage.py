"""How often the words of reviewed transcripts are said, and where."""

import math
import threading
import time
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from wozline.corpus.lexicon.entries import reviewed_words
from wozline.corpus.lexicon.pronouncing import split_variant
from wozline.corpus.markup import MarkupError, is_noise, resolve, spoken_words
from wozline.corpus.tables.audit import AuditEntry
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.texts import best_texts

_AT_ONCE = 2000  # revisions
_MOST_TRIED = 200  # texts, in search of a word's examples
_SPOKEN = (Revision.layer == "reviewed", Revision.language == Turn.language, Turn.track == "caller")


@dataclass(frozen=True, slots=True)
class MissingWord:
    word: str
    variant: int
    count: int


class WordCounts:
    """Reads each transcript once. It is kept in memory only, so no erased word outlives its turn on disk."""

    def __init__(self, language: str) -> None:
        self._language, self._lock = language, threading.Lock()
        self._counts = Counter[str]()
        self._read, self._removal = 0, 0  # the ids of the last revision, and of the last erasure or redaction

    def catch_up(self, session: Session, seconds: float = math.inf) -> float:
        """Count for about so long. Gives the share of the corpus that is counted."""
        deadline = time.monotonic() + seconds
        removals = select(func.max(AuditEntry.id)).where(AuditEntry.action.in_(("erased", "redacted")))
        with self._lock:
            if (removal := session.scalar(removals) or 0) != self._removal:
                self._counts, self._read, self._removal = Counter(), 0, removal
            last = session.scalar(select(func.max(Revision.id))) or 0
            while self._read < last:
                self._count(session, min(last, self._read + _AT_ONCE))
                if time.monotonic() > deadline:
                    break
            return self._read / last if self._read < last else 1

    def missing(self, session: Session) -> list[MissingWord]:
        """The words that no one has reviewed in the lexicon, commonest first."""
        known, counts = reviewed_words(session, self._language), Counter[tuple[str, int]]()
        with self._lock:
            for word, count in self._counts.items():
                if count > 0 and not is_noise(word) and (key := split_variant(word)) not in known:
                    counts[key] += count
        return [MissingWord(*key, count) for key, count in counts.most_common()]

    def _count(self, session: Session, last: int) -> None:
        old = aliased(Revision)
        replaced = (
            select(old.text)
            .filter_by(turn_id=Revision.turn_id, language=Revision.language, layer="reviewed")
            .where(old.id < Revision.id)
            .order_by(old.id.desc())
            .limit(1)
        )
        query = select(Revision.text, replaced.scalar_subquery()).join(Turn).join(Call)
        query = query.where(*_SPOKEN, Turn.language == self._language, ~Call.synthetic)
        for markup, former in session.execute(query.where(Revision.id.between(self._read + 1, last))):
            self._counts.update(_words(markup))
            if former:
                self._counts.subtract(_words(former))
        self._read = last


def missing_words(session: Session, language: str) -> list[MissingWord]:
    counts = WordCounts(language)
    counts.catch_up(session)
    return counts.missing(session)


def examples(session: Session, language: str, word: str, variant: int, most: int) -> list[Revision]:
    """Reviewed transcripts that hold the word."""
    # Databases fold the case of ASCII only, and markup may stand inside an elision.
    pattern = "".join(letter if letter.isascii() and letter.isalnum() else "%" for letter in word)
    query = select(Revision).join(Turn).where(*_SPOKEN, Turn.language == language)
    query = query.where(Revision.text.ilike(f"%{pattern}%" + (f"{variant}%" if variant > 1 else "")))
    found: list[Revision] = []
    for text in session.scalars(query.order_by(Revision.id.desc()).limit(_MOST_TRIED)):
        holds = len(found) < most and (word, variant) in map(split_variant, _words(text.text))
        if holds and best_texts(text.turn)[language] is text:
            found.append(text)
    return found


def _words(markup: str) -> list[str]:
    try:
        return spoken_words(resolve(markup).acoustic)
    except MarkupError:
        return []  # The checks before a release name it.
