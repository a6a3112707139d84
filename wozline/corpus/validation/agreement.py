"""The blind second transcription of a sample."""

from typing import Any

from rapidfuzz.distance import Levenshtein
from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session, aliased, joinedload

from wozline.corpus.markup import is_noise, resolve, spoken_words
from wozline.corpus.tables.calls import Revision, Turn
from wozline.corpus.tables.review import Judgement, SecondTranscript
from wozline.errors import WozlineError


def open_to(session: Session, sample: int, person: str) -> list[SecondTranscript]:
    """What is left, but for the turns that this person has worked on or judged."""
    left = _unread_by(person).where(SecondTranscript.sample_id == sample, SecondTranscript.text.is_(None))
    turns = joinedload(SecondTranscript.first).joinedload(Revision.turn).defer(Turn.hypothesis)
    return list(session.scalars(left.order_by(SecondTranscript.id).options(turns)))


def transcribe_again(session: Session, number: int, markup: str, author: str) -> None:
    resolve(markup)
    second = session.get(SecondTranscript, number)
    if second is None or second.text is not None:
        raise WozlineError("This turn needs no second transcript any more.")
    if session.scalar(_unread_by(author).where(SecondTranscript.id == number)) is None:
        raise WozlineError("You have read this turn, so someone else must transcribe it again.")
    second.text, second.author = markup, author


def agreement(session: Session, sample: int) -> dict[str, Any]:
    """On the words as said. Case, punctuation and noises do not count."""
    query = select(SecondTranscript).filter_by(sample_id=sample).options(joinedload(SecondTranscript.first))
    seconds = session.scalars(query).all()
    pairs = [(_words(one.first.text), _words(one.text)) for one in seconds if one.text is not None]
    # Neither transcript is the truth, so each turn counts with its longer one.
    words = sum(max(map(len, pair)) for pair in pairs)
    differences = sum(Levenshtein.distance(*pair) for pair in pairs)
    return {
        "turns": len(seconds),
        "done": len(pairs),
        "identical": sum(first == second for first, second in pairs),
        "words": words,
        "differences": differences,
        "agreement": 1 - differences / words if words else None,
    }


def _unread_by(person: str) -> Select[SecondTranscript]:
    first = aliased(Revision)
    wrote = exists().where(Revision.turn_id == first.turn_id, Revision.author == person)
    judged = exists().where(Judgement.turn_id == first.turn_id, Judgement.judge == person)
    return select(SecondTranscript).join(first, first.id == SecondTranscript.first_id).where(~wrote, ~judged)


def _words(markup: str) -> list[str]:
    return [word for word in spoken_words(resolve(markup).acoustic) if not is_noise(word)]
