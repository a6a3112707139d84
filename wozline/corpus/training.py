"""The turns that models may learn from, or be tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import selectinload

from wozline.corpus.markup import plain_text
from wozline.corpus.splits import Split, split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.memory import MemoryEntry
from wozline.corpus.texts import best_texts
from wozline.protocol.hypothesis import Transcript
from wozline.translation.matching import wording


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
    """Turns of real, consenting callers, outside pilot calls, whose transcript a person checked."""
    query = (
        select(Turn, func.coalesce(Call.speaker_id, Call.id))
        .join(Call)
        .where(~Call.synthetic, ~Call.pilot, Call.consented_at.is_not(None))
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
        for turn, voice in session.execute(query):
            texts, revoked = {}, []
            for language, revision in best_texts(turn).items():
                text = " ".join(plain_text(revision).split())
                revoked_at = revocations.get((turn.id, language, text))
                if revoked_at and revoked_at >= revision.created_at:
                    revoked.append(language)
                elif text and revision.layer != "machine" and not _is_stale(turn, revision):
                    texts[language] = text
            if transcript := texts.pop(turn.language, None):
                split = split_of(voice)
                listed = turn.hypothesis["transcripts"] if turn.hypothesis and split != "train" else ()
                heard = tuple(Transcript(text=one["text"], confidence=one["confidence"]) for one in listed)
                spoken = turn.track == "caller"
                yield CheckedTurn(
                    turn.call_id, split, turn.language, transcript, texts, tuple(revoked), heard, spoken
                )


def _is_stale(turn: Turn, text: Revision) -> bool:
    """Whether it translates a transcript that was reworded afterwards."""
    earlier = [old for old in turn.revisions if old.language == turn.language and old.id < text.id]
    if text.language == turn.language or not earlier:
        return False
    then, final = plain_text(earlier[-1]), plain_text(best_texts(turn)[turn.language])
    return then != final and wording(then, turn.language) != wording(final, turn.language)
