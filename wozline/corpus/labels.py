"""A turn's call type and concepts: a machine's, and over them what people corrected."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein
from sqlalchemy import func, select
from sqlalchemy.orm import Session, defer, selectinload

from wozline.corpus.markup import plain_text
from wozline.corpus.splits import Split, split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.tables.labels import LabelRevision
from wozline.corpus.texts import Conflict, best_texts
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Concept, Meaning
from wozline.translation.grammar import Labelled
from wozline.understanding.words import WORD, labelled

MOST_CONCEPTS, LONGEST_VALUE = 200, 1000
_NAME = re.compile(r"\w[\w./:-]{0,79}")


@dataclass(frozen=True, slots=True)
class Labels:
    text: str
    meaning: Meaning
    layer: Literal["machine", "reviewed"]
    author: str
    version: int = 0

    def is_stale(self, turn: Turn) -> bool:
        return self.text != written_text(turn)

    def example(self, language: str) -> Labelled:
        spans = [(concept.name, concept.start, concept.end) for concept in self.meaning.concepts]
        return labelled(self.meaning.answer or self.meaning.type, self.text, spans, language)


class CheckedLabels(NamedTuple):
    call: str
    split: Split
    language: str
    text: str
    meaning: Meaning
    labelled: Labelled


def written_text(turn: Turn) -> str:
    transcript = best_texts(turn).get(turn.language)
    return plain_text(transcript) if transcript else ""


def machine_labels(turn: Turn) -> Labels | None:
    heard = turn.hypothesis
    if not heard or not heard.get("meaning") or not heard["transcripts"]:
        return None
    text, meaning = heard["transcripts"][0]["text"], Meaning(**heard["meaning"])
    try:
        require_placed(meaning, text)
    except WozlineError:
        meaning = meaning.model_copy(update={"concepts": ()})  # They must not keep the turn from the desk.
    return Labels(text, meaning, "machine", heard["model"])


def reviewed_labels(session: Session, turns: Collection[Turn]) -> dict[int, Labels]:
    """The latest of each turn that has any, by the turn's id."""
    rows = select(LabelRevision).where(LabelRevision.turn_id.in_([turn.id for turn in turns]))
    return {row.turn_id: _labels(row) for row in session.scalars(rows.order_by(LabelRevision.version))}


def best_labels(session: Session, turn: Turn) -> Labels | None:
    return reviewed_labels(session, [turn]).get(turn.id) or machine_labels(turn)


def revise_labels(session: Session, turn: Turn, meaning: Meaning, *, author: str, seen: int) -> None:
    """For the turn's present transcript. `seen` is the version that the author saw, or 0."""
    last = reviewed_labels(session, [turn]).get(turn.id)
    if last and last.version != seen:
        raise Conflict(f"{last.author} has changed the labels since you opened them.")
    text, meaning = written_text(turn), meaning.model_copy(update={"confidence": 1})
    require_placed(meaning, text)
    for name in (meaning.type, meaning.answer, *(concept.name for concept in meaning.concepts)):
        if name is not None and not _NAME.fullmatch(name):
            raise WozlineError(f'"{name[:80]}" cannot be a label. Use up to 80 letters, digits and dashes.')
    if any(len(str(concept.value)) > LONGEST_VALUE for concept in meaning.concepts):
        raise WozlineError(f"A concept's value can hold at most {LONGEST_VALUE} characters.")
    if not last or (last.text, last.meaning) != (text, meaning):
        facts = {"version": last.version + 1 if last else 1, "text": text, "author": author}
        session.add(LabelRevision(turn_id=turn.id, meaning=meaning.model_dump(mode="json"), **facts))


def require_placed(meaning: Meaning, text: str) -> None:
    if len(meaning.concepts) > MOST_CONCEPTS:
        raise WozlineError(f"A turn can have at most {MOST_CONCEPTS} concepts.")
    reached = 0
    for concept in meaning.concepts:
        if not reached <= concept.start < concept.end or text[concept.start : concept.end] != concept.text:
            raise WozlineError(f'The concept "{concept.name}" overlaps another, or is not in the text.')
        reached = concept.end


def carried(meaning: Meaning, old: str, new: str) -> Meaning:
    """The same labels on a corrected text. A concept whose own words have changed is dropped."""
    if old == new:
        return meaning
    before, after = list(WORD.finditer(old)), list(WORD.finditer(new))
    blocks = Levenshtein.opcodes(*([word[0].lower() for word in words] for words in (before, after)))
    kept: list[Concept] = []
    for concept in meaning.concepts:
        own = [at for at, word in enumerate(before) if concept.start <= word.start() < concept.end]
        for block in blocks if own else ():
            if block.tag == "equal" and block.src_start <= own[0] and own[-1] < block.src_end:
                shift = block.dest_start - block.src_start
                start, end = after[own[0] + shift].start(), after[own[-1] + shift].end()
                kept.append(concept.model_copy(update={"start": start, "end": end, "text": new[start:end]}))
    return meaning.model_copy(update={"concepts": tuple(kept)})


def checked_labels(corpus: Corpus, splits: Collection[Split] = ("train", "dev")) -> Iterator[CheckedLabels]:
    """What people gave to the turns of real, consenting callers outside pilot calls, unless it is stale."""
    latest = select(func.max(LabelRevision.id)).group_by(LabelRevision.turn_id)
    query = (
        select(LabelRevision, Turn, func.coalesce(Call.speaker_id, Call.id))
        .join(Turn, Turn.id == LabelRevision.turn_id)
        .join(Call)
        .where(LabelRevision.id.in_(latest), ~Call.synthetic, ~Call.pilot, Call.consented_at.is_not(None))
        .order_by(Turn.id)
        .options(defer(Turn.hypothesis), selectinload(Turn.revisions))
        .execution_options(yield_per=500)
    )
    with corpus.reading() as session:
        for row, turn, voice in session.execute(query):
            labels = _labels(row)
            if (split := split_of(voice)) in splits and labels.text and not labels.is_stale(turn):
                example = labels.example(turn.language)
                yield CheckedLabels(turn.call_id, split, turn.language, labels.text, labels.meaning, example)


def _labels(row: LabelRevision) -> Labels:
    return Labels(row.text, Meaning(**row.meaning), "reviewed", row.author, row.version)
