"""The turns that models may learn from, or be tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from wozline.corpus.splits import Split, split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.memory import MemoryEntry
from wozline.corpus.texts import best_texts
from wozline.protocol.hypothesis import Transcript


@dataclass(frozen=True, slots=True)
class CheckedTurn:
    """A turn's texts, as far as a person wrote or validated them."""

    call: str
    split: Split
    language: str
    transcript: str
    translations: dict[str, str]
    revoked: tuple[str, ...]  # the languages of translations that were taken back
    heard: tuple[Transcript, ...]  # the recogniser's n-best list, outside the training split
    spoken: bool


def checked_turns(corpus: Corpus) -> Iterator[CheckedTurn]:
    """Turns of real, consenting callers whose transcript a person checked."""
    query = (
        select(Turn)
        .join(Call)
        .where(~Call.synthetic, Call.consented_at.is_not(None))
        .where(Turn.revisions.any(Revision.layer != "machine"))
        .order_by(Turn.id)
        .options(selectinload(Turn.revisions))
        .execution_options(yield_per=500)
    )
    taken_back = MemoryEntry.revoked_at.is_not(None)
    with corpus.reading() as session:
        revocations = {
            (entry.turn_id, entry.target_language, entry.target): entry.revoked_at
            for entry in session.scalars(select(MemoryEntry).order_by(MemoryEntry.id).where(taken_back))
        }
        for turn in session.scalars(query):
            texts, revoked = {}, []
            for language, revision in best_texts(turn).items():
                text = " ".join(revision.text.split())
                revoked_at = revocations.get((turn.id, language, text))
                if revoked_at and revoked_at >= revision.created_at:
                    revoked.append(language)
                elif text and revision.layer != "machine":
                    texts[language] = text
            if transcript := texts.pop(turn.language, None):
                split = split_of(turn.call_id)
                listed = turn.hypothesis["transcripts"] if turn.hypothesis and split != "train" else ()
                heard = tuple(Transcript(text=one["text"], confidence=one["confidence"]) for one in listed)
                spoken = turn.track == "caller"
                yield CheckedTurn(
                    turn.call_id, split, turn.language, transcript, texts, tuple(revoked), heard, spoken
                )
