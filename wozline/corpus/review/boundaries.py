"""Redrawing turns. The tracks stay as they are, and no turn or text is deleted."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from wozline.audio.files import HEADER_SIZE
from wozline.audio.g711 import RATE
from wozline.corpus.markup import markup_text, plain_text, resolve
from wozline.corpus.review import queue
from wozline.corpus.review.saving import version_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Turn
from wozline.corpus.tables.review import FormerSpan
from wozline.corpus.texts import MAX_TEXT, add_machine_text, best_texts, revise
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Hypothesis
from wozline.protocol.requests import MAX_TURN_SECONDS

Seconds = Annotated[float, Field(ge=0, le=10**6)]
SHORTEST = 0.05  # seconds


def track_seconds(corpus: Corpus, turn: Turn) -> float:
    path = corpus.files(turn.call_id).track(turn.track)
    return (path.stat().st_size - HEADER_SIZE) / RATE if path.exists() else 0


def move(session: Session, corpus: Corpus, turn: Turn, start: float, end: float, author: str) -> None:
    require_free(session, corpus, turn, start, end, moving=turn.id)
    redraw(session, turn, start, end, author)


def add(session: Session, corpus: Corpus, beside: Turn, start: float, end: float) -> Turn:
    """A turn that endpointing missed, on the track of another. The recogniser takes it up."""
    require_free(session, corpus, beside, start, end)
    turn = _new_turn(session, beside, start, end)
    turn.due_at = now() if end - start <= MAX_TURN_SECONDS else None
    queue.requeue(session, corpus.study, turn, transcribed=False)
    return turn


def split(
    session: Session, corpus: Corpus, turn: Turn, at: float, before: str, after: str, author: str
) -> Turn:
    """Gives the second half. `before` and `after` are the halves' markup."""
    if not turn.start + SHORTEST <= at <= turn.end - SHORTEST:
        raise WozlineError("Put the playhead inside the turn, where it is to be split.")
    second = _new_turn(session, turn, at, turn.end)
    session.add(FormerSpan(turn_id=second.id, start=turn.start, end=turn.end, author=author))
    redraw(session, turn, turn.start, at, author)
    for half, markup in ((turn, before), (second, after)):
        reword(session, half, markup, author, like=turn)
        queue.requeue(session, corpus.study, half, transcribed=False)
    return second


def merge(session: Session, corpus: Corpus, turn: Turn, markup: str, author: str) -> str:
    """Take in the track's next turn, which keeps only its history. Gives the markup of both."""
    later = _spoken(turn).where(Turn.start > turn.start).order_by(Turn.start).limit(1)
    following = session.scalar(later)
    if following is None or following.language != turn.language:
        raise WozlineError("No turn of this speaker follows.")
    if (holder := queue.hold(session, following, author)) != author:
        raise WozlineError(f"{holder} is working on the next turn.")
    if _layer(turn) == "reviewed" != _layer(following):
        # The joined text would count as reviewed, and go out, although half of it is not.
        raise WozlineError("This turn is reviewed and the next is not. Save that one first, then merge.")
    ours, theirs = best_texts(turn), best_texts(following)
    transcript = theirs.pop(turn.language, None)
    redraw(session, turn, turn.start, max(turn.end, following.end), author)
    markup = f"{markup} {markup_text(transcript) if transcript else ''}".strip()
    reword(session, turn, markup, author)
    for language, text in theirs.items():
        parts = (plain_text(one) for one in (ours.get(language), text) if one)
        add_machine_text(turn, language, " ".join(parts), f"merged by {author}")
    redraw(session, following, following.start, following.start, author)
    retire(session, corpus, following, author)
    queue.requeue(session, corpus.study, turn, transcribed=False)
    return markup


def retire(session: Session, corpus: Corpus, turn: Turn, author: str) -> None:
    """A turn that has lost its length leaves the queues and the exports."""
    reword(session, turn, "", author)
    turn.due_at = None
    queue.requeue(session, corpus.study, turn, transcribed=True)
    queue.release(session, turn, author)


def _spoken(beside: Turn) -> Select[Turn]:
    return select(Turn).filter_by(call_id=beside.call_id, track=beside.track).where(Turn.end > Turn.start)


def require_free(
    session: Session, corpus: Corpus, beside: Turn, start: float, end: float, moving: int = 0
) -> None:
    seconds = track_seconds(corpus, beside)
    if not 0 <= start <= end - SHORTEST or end > seconds:
        raise WozlineError(f"A turn lasts at least {SHORTEST} s, and lies between 0 and {seconds:.2f} s.")
    crossed = _spoken(beside).where(Turn.id != moving, Turn.start < end - 0.001, Turn.end > start + 0.001)
    if other := session.scalar(crossed.limit(1)):
        raise WozlineError(f"That would overlap turn {other.number}. Shorten it first, or merge the two.")


def _new_turn(session: Session, beside: Turn, start: float, end: float) -> Turn:
    last = session.scalar(select(func.max(Turn.number)).filter_by(call_id=beside.call_id)) or 0
    shared = {name: getattr(beside, name) for name in ("call_id", "track", "language", "mode")}
    session.add(turn := Turn(number=last + 1, start=start, end=end, **shared))
    session.flush()
    return turn


def redraw(session: Session, turn: Turn, start: float, end: float, author: str) -> None:
    session.add(FormerSpan(turn_id=turn.id, start=turn.start, end=turn.end, author=author))
    if turn.hypothesis:
        turn.hypothesis = Hypothesis(**turn.hypothesis).shifted(turn.start - start).model_dump(mode="json")
    turn.start, turn.end = start, end


def _layer(turn: Turn) -> str:
    transcript = best_texts(turn).get(turn.language)
    return transcript.layer if transcript else "machine"


def reword(session: Session, turn: Turn, markup: str, author: str, like: Turn | None = None) -> None:
    """Cutting a text is not checking it, so it stays in its layer, or in that of the turn it came from."""
    layer = _layer(like or turn)
    plain, seen = resolve(markup).translation, version_of(turn, turn.language)
    turn.hypothesis = None  # It is of other audio, and would mislead tuning. The journal keeps it.
    if layer == "reviewed":
        revise(session, turn, turn.language, markup.strip(), layer="reviewed", author=author, seen=seen)
    elif layer == "wizard":
        revise(session, turn, turn.language, plain, layer="wizard", author=author, seen=seen)
    elif len(plain) > MAX_TEXT:
        raise WozlineError(f"A turn's text can hold at most {MAX_TEXT} characters.")
    else:
        add_machine_text(turn, turn.language, plain, f"redrawn by {author}")
    session.flush()
