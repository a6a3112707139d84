"""What the desk shows of a turn, as plain data."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import literal, select, tuple_
from sqlalchemy.orm import Session, defer, selectinload

from wozline.corpus.checks import markup_slips
from wozline.corpus.labels import best_labels
from wozline.corpus.lexicon.entries import unknown_words
from wozline.corpus.markup import MarkupError, markup_text, plain_text, prefill, resolve, spell_out
from wozline.corpus.review.boundaries import track_seconds
from wozline.corpus.review.saving import LabelEdit, target_languages, version_of
from wozline.corpus.sentences import align, is_stale, sentences
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Event, Revision, Turn
from wozline.corpus.tables.labels import LabelRevision
from wozline.corpus.tables.review import FormerSpan
from wozline.corpus.texts import best_texts
from wozline.protocol.hypothesis import Hypothesis

_NEIGHBOURS = 12  # on each side


def describe(session: Session, corpus: Corpus, turn: Turn) -> dict[str, Any]:
    best = best_texts(turn)
    languages = (turn.language, *target_languages(corpus.study, turn))
    texts = {code: _text(turn, code, best.get(code)) for code in languages}
    labels = best_labels(session, turn)
    edit = LabelEdit(text=labels.text, meaning=labels.meaning) if labels else None
    heard = Hypothesis(**turn.hypothesis).shifted(turn.start).transcripts if turn.hypothesis else ()
    return {
        **place(turn),
        "id": turn.id,
        "track_seconds": track_seconds(corpus, turn),
        "flagged": turn.flagged,
        "note": turn.note,
        "marks": [mark for mark in ("pilot", "synthetic") if getattr(turn.call, mark)],
        "texts": texts,
        "labels": labels
        and _facts(labels, "text", "meaning", "layer", "author", "version")
        | {"stale": labels.is_stale(turn)},
        "preview": preview(session, turn.language, {code: one["text"] for code, one in texts.items()}, edit),
        "heard": [prefill(one.text, turn.language) for one in heard],
        "words": [word.model_dump() for one in heard for word in one.words if word.start is not None],
        "dialog": dialog_around(session, turn),
    }


def history(session: Session, turn: Turn) -> dict[str, Any]:
    """Newest first."""
    spans = select(FormerSpan).filter_by(turn_id=turn.id).order_by(FormerSpan.id.desc())
    labels = select(LabelRevision).filter_by(turn_id=turn.id).order_by(LabelRevision.id.desc())
    return {
        "labels": [
            _facts(one, "id", "text", "meaning", "author", "created_at") for one in session.scalars(labels)
        ],
        "texts": [
            _facts(text, "id", "language", "layer", "author", "created_at") | {"text": _editable(text)}
            for text in reversed(turn.revisions)
        ],
        "spans": [
            _facts(span, "id", "start", "end", "author", "created_at") for span in session.scalars(spans)
        ],
    }


def place(turn: Turn) -> dict[str, Any]:
    return {"call": turn.call_id, **_facts(turn, "number", "track", "language", "start", "end")}


def preview(
    session: Session, language: str, texts: Mapping[str, str], labels: LabelEdit | None = None
) -> dict[str, Any]:
    """Both transcripts of unsaved markup, the words new to the lexicon, and each translation by sentence."""
    try:
        written, acoustic = resolve(texts.get(language, ""))
    except MarkupError as error:
        return {"fault": {"column": error.column, "cause": error.cause}}
    turn = Turn(language=language)
    split = {
        code: sentences(Revision(turn=turn, language=code, layer="reviewed", text=text))
        for code, text in texts.items()
    }
    source = split.pop(language, [])
    return {
        "written": written,
        "acoustic": acoustic,
        "slips": list(markup_slips(written, acoustic)),
        "spelled": spell_out(texts.get(language, ""), language),
        "meaning": labels and labels.meaning_of(written),
        "unknown": unknown_words(session, language, acoustic),
        "pairs": {
            code: [
                [" ".join(source[n - 1] for n in link.source), " ".join(target[n - 1] for n in link.target)]
                for link in align(source, target)
            ]
            for code, target in split.items()
        },
    }


def dialog_around(session: Session, turn: Turn) -> list[dict[str, Any]]:
    """Turns, and the prompts between them, which have no number."""
    turns = select(Turn).filter_by(call_id=turn.call_id).limit(_NEIGHBOURS)
    turns = turns.options(defer(Turn.hypothesis), selectinload(Turn.revisions))
    place_in_call = tuple_(Turn.start, Turn.number)
    here = tuple_(literal(turn.start), literal(turn.number))
    before = session.scalars(
        turns.where(place_in_call < here).order_by(Turn.start.desc(), Turn.number.desc())
    )
    after = turns.where(place_in_call > here).order_by(Turn.start, Turn.number)
    near = [*reversed(before.all()), turn, *session.scalars(after)]
    lines = []
    for one in near:
        text = best_texts(one).get(one.language)
        words = plain_text(text) if text else ""
        if words or one.end > one.start or one is turn:
            reviewed = bool(text and text.layer == "reviewed")
            lines.append(place(one) | {"text": words, "reviewed": reviewed})
    prompts = select(Event).filter_by(call_id=turn.call_id, kind="prompt")
    for event in session.scalars(prompts.where(Event.at.between(near[0].start - 30, near[-1].end + 30))):
        if event.details["prompt"]:
            lines.append({"start": event.at, "language": turn.call.language, "text": event.details["text"]})
    return sorted(lines, key=lambda line: line["start"])


def _text(turn: Turn, language: str, best: Revision | None) -> dict[str, Any]:
    return {
        "text": _editable(best) if best else "",
        "layer": best and best.layer,
        "author": best and best.author,
        "version": version_of(turn, language),
        "stale": bool(best and language != turn.language and is_stale(best)),
    }


def _editable(text: Revision) -> str:
    return markup_text(text) if text.language == text.turn.language else text.text


def _facts(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
