"""The translation memory: what a person validated comes first the next time it is said."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session, joinedload

from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Turn
from wozline.corpus.tables.memory import MemoryEntry
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Hypothesis, Translation
from wozline.translation import matching

CONFIDENCE = {"reviewed": 1.0, "wizard": 0.95}
UNSURE = 0.4  # of an entry that may not fit; it is offered, but not first
ENGINE = "memory"
MOST_TRIED = 20
MOST_OFFERED = 3


def remember(
    session: Session,
    turn: Turn,
    *,
    source_language: str,
    target_language: str,
    source: str,
    target: str,
    author: str,
    layer: Literal["wizard", "reviewed"],
) -> None:
    """Enter a validated pair, in the place of what the turn gave before."""
    session.flush()
    languages = {"source_language": source_language, "target_language": target_language}
    wording, pattern = _keys(source, source_language, target_language)
    replaced = MemoryEntry.layer == layer
    if layer == "reviewed":
        replaced |= MemoryEntry.wording != wording  # the wizard had misheard the sentence
    session.execute(
        delete(MemoryEntry).filter_by(turn_id=turn.id, revoked_at=None, **languages).where(replaced)
    )
    if target.strip() and matching.wording(source, source_language):
        texts = {"source": " ".join(source.split()), "target": " ".join(target.split())}
        keys = {"wording": wording, "pattern": pattern}
        session.add(MemoryEntry(turn_id=turn.id, author=author, layer=layer, **languages, **texts, **keys))
        session.flush()


def recall(session: Session, text: str, source: str, target: str) -> list[Translation]:
    """Reviewed entries before live ones, the very sentence before others like it, the new before the old."""
    wording, pattern = _keys(text, source, target)
    query = (
        select(MemoryEntry)
        .where(or_(MemoryEntry.wording == wording, MemoryEntry.pattern == pattern))
        .filter_by(revoked_at=None)
        .order_by(MemoryEntry.layer != "reviewed", MemoryEntry.wording != wording, MemoryEntry.id.desc())
        .limit(MOST_TRIED)
    )
    found = [
        Translation(
            text=adapted.text,
            confidence=CONFIDENCE[entry.layer] if adapted.sure else UNSURE,
            engine=f"{ENGINE}:{entry.id} ({entry.author})",
        )
        for entry in session.scalars(query)
        if (adapted := matching.adapt(entry.source, entry.target, text, (source, target)))
    ]
    return list(_distinct(sorted(found, key=lambda one: -one.confidence))[:MOST_OFFERED])


def remembered_first(
    session: Session, text: str, source: str, target: str, translations: Sequence[Translation]
) -> tuple[Translation, ...]:
    recalled = recall(session, text, source, target)
    sure = [one for one in recalled if one.confidence > UNSURE]
    return _distinct([*sure, *translations[:1], *recalled, *translations[1:]])


def with_memory(corpus: Corpus, hypothesis: Hypothesis, source: str, targets: Iterable[str]) -> Hypothesis:
    translations = dict(hypothesis.translations)
    with corpus.reading() as session:
        for target in targets if hypothesis.text else ():
            offered = remembered_first(session, hypothesis.text, source, target, translations.get(target, ()))
            if offered:
                translations[target] = offered
    return hypothesis.model_copy(update={"translations": translations})


def entries(
    session: Session, *, search: str = "", revoked: bool = False, limit: int | None = None, offset: int = 0
) -> Iterable[MemoryEntry]:
    """Newest first. `search` looks in both texts and the author."""
    query = select(MemoryEntry).order_by(MemoryEntry.id.desc())
    query = query.options(joinedload(MemoryEntry.turn).defer(Turn.hypothesis))
    if search:
        columns = (MemoryEntry.source, MemoryEntry.target, MemoryEntry.author)
        query = query.where(or_(*(column.icontains(search, autoescape=True) for column in columns)))
    if not revoked:
        query = query.filter_by(revoked_at=None)
    return session.scalars(query.limit(limit).offset(offset).execution_options(yield_per=500))


def describe(entry: MemoryEntry) -> dict[str, Any]:
    plain = ("id", "source_language", "target_language", "source", "target", "author", "layer", "revoked_by")
    return {name: getattr(entry, name) for name in plain} | {
        "call": entry.turn.call_id,
        "turn": entry.turn.number,
        "created_at": entry.created_at.isoformat(timespec="seconds"),
        "revoked_at": entry.revoked_at and entry.revoked_at.isoformat(timespec="seconds"),
    }


def revoke(session: Session, entry_id: int, author: str) -> None:
    """The entry stays on record, but is neither recalled nor learned from."""
    entry = session.get(MemoryEntry, entry_id) if 0 < entry_id < 2**31 else None
    if entry is None:
        raise WozlineError(f"The translation memory has no entry {entry_id}.")
    if entry.revoked_at is None:
        entry.revoked_at, entry.revoked_by = now(), author


def _keys(text: str, source: str, target: str) -> list[str]:
    forms = (matching.wording(text, source), matching.pattern(text, source))
    return [hashlib.sha256(f"{source} {target} {form}".encode()).hexdigest()[:32] for form in forms]


def _distinct(translations: Iterable[Translation]) -> tuple[Translation, ...]:
    by_text: dict[str, Translation] = {}
    for translation in translations:
        by_text.setdefault(translation.text, translation)
    return tuple(by_text.values())
