"""A turn's texts: layered, and never overwritten."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from wozline.corpus.markup import Written, resolve
from wozline.corpus.tables.calls import Revision, Turn
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Hypothesis

MAX_TEXT = 10_000
REDACTED = "[redacted]"
LAYERS = ("machine", "wizard", "reviewed")  # each wins over those before it

W = TypeVar("W", bound=Written)


class Text(NamedTuple):
    """What readers of a whole corpus need of a revision, without the cost of a mapped row."""

    language: str
    layer: str
    text: str
    is_transcript: bool


class Conflict(WozlineError):
    """Someone else has changed what this change started from."""


class StaleRevision(Conflict):
    def __init__(self, newer: Revision) -> None:
        super().__init__(f"{newer.author} has changed this text since you opened it.")
        self.text, self.author, self.version = newer.text, newer.author, newer.version


def find_turn(session: Session, call: str, number: int) -> Turn | None:
    return session.scalar(select(Turn).filter_by(call_id=call, number=number))


def best_texts(turn: Turn) -> dict[str, Revision]:
    return best_of(turn.revisions)


def best_of(revisions: Iterable[W]) -> dict[str, W]:
    """For each language, the latest revision in the highest layer."""
    return {text.language: text for text in sorted(revisions, key=lambda text: LAYERS.index(text.layer))}


def texts_by_turn(session: Session, turns: ColumnElement[bool]) -> dict[int, list[Text]]:
    """By the ids of the turns that meet the condition, oldest first."""
    columns = Revision.language, Revision.layer, Revision.text, Revision.language == Turn.language
    query = select(Turn.id, *columns).join(Turn.revisions).where(turns).order_by(Revision.id)
    texts = defaultdict(list)
    for row in session.connection().execute(query).all():
        texts[row[0]].append(Text._make(row[1:]))
    return texts


def last_edit(turn: Turn, language: str) -> Revision | None:
    edits = [text for text in turn.revisions if text.language == language and text.version]
    return edits[-1] if edits else None


def revise(
    session: Session,
    turn: Turn,
    language: str,
    text: str,
    *,
    layer: Literal["wizard", "reviewed"],
    author: str,
    seen: int,
) -> Revision:
    """Add a person's text. `seen` is the version of the last edit that they saw, or 0."""
    if len(text) > MAX_TEXT or "\0" in text:
        raise WozlineError(f"A turn's text can hold at most {MAX_TEXT} characters, and no NUL.")
    if layer == "reviewed" and language == turn.language:
        resolve(text)  # Broken markup is refused.
    session.flush()
    session.refresh(turn, ["revisions", "id"], with_for_update=True)
    last = last_edit(turn, language)
    if last and last.version != seen:
        raise StaleRevision(last)
    revision = Revision(
        language=language, layer=layer, text=text, author=author, version=seen + 1 if last else 1
    )
    turn.revisions.append(revision)
    session.flush()
    return revision


def add_machine_text(turn: Turn, language: str, text: str, engine: str) -> None:
    earlier = [old for old in turn.revisions if old.language == language and old.layer == "machine"]
    if not earlier or (earlier[-1].text, earlier[-1].author) != (text, engine):
        turn.revisions.append(Revision(language=language, layer="machine", text=text, author=engine))


def add_hypothesis(turn: Turn, hypothesis: Hypothesis) -> None:
    turn.due_at = None
    if any(REDACTED in text.text for text in turn.revisions):
        return  # The recogniser may have taken its audio before the redaction.
    turn.hypothesis = hypothesis.model_dump(mode="json")
    add_machine_text(turn, turn.language, hypothesis.text, hypothesis.model)
    # The translation of a corrected transcript is better than that of any hypothesis.
    kept = best_texts(turn) if last_edit(turn, turn.language) else {}
    for language, translations in hypothesis.translations.items():
        if translations and language not in kept:
            add_machine_text(turn, language, translations[0].text, translations[0].engine)
