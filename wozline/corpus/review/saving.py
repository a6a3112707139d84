"""Saving what a transcriber has reviewed."""

from collections.abc import Mapping

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus import memory
from wozline.corpus.labels import carried, require_placed, revise_labels
from wozline.corpus.markup import plain_text, resolve
from wozline.corpus.review import queue
from wozline.corpus.sentences import is_stale
from wozline.corpus.tables.calls import Turn
from wozline.corpus.texts import MAX_TEXT, REDACTED, StaleRevision, best_texts, last_edit, revise
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Meaning


class Edit(BaseModel):
    text: str
    seen: int  # the version that the editor started from, or 0 for a machine's text


class LabelEdit(BaseModel):
    text: str = Field(max_length=MAX_TEXT)  # in which the concepts have their places
    meaning: Meaning
    seen: int = 0

    def meaning_of(self, written: str) -> Meaning:
        require_placed(self.meaning, self.text)
        return carried(self.meaning, self.text, written)


def target_languages(study: Study, turn: Turn) -> list[str]:
    wanted = study.translate_to if turn.language == study.language else (study.language,)
    return [code for code in dict.fromkeys((*wanted, *best_texts(turn))) if code != turn.language]


def version_of(turn: Turn, language: str) -> int:
    last = last_edit(turn, language)
    return (last and last.version) or 0


def require_current(turn: Turn, language: str, seen: int) -> None:
    if (last := last_edit(turn, language)) and last.version != seen:
        raise StaleRevision(last)


def save(
    session: Session,
    study: Study,
    turn: Turn,
    edits: Mapping[str, Edit],
    author: str,
    labels: LabelEdit | None = None,
) -> None:
    """The transcript as markup, and the translations and labels that the author vouches for."""
    targets = target_languages(study, turn)
    if turn.language not in edits or not edits.keys() <= {turn.language, *targets}:
        raise WozlineError(f'Send the transcript ("{turn.language}"), and only the study\'s languages.')
    source = resolve(edits[turn.language].text).translation
    _review(session, turn, turn.language, edits[turn.language], author)
    for language in targets:
        revised = language in edits and _review(session, turn, language, edits[language], author)
        translation = best_texts(turn).get(language)
        if translation and (revised or is_stale(translation)):
            # A blank drops what was remembered for the old wording.
            memory.remember(
                session,
                turn,
                source_language=turn.language,
                target_language=language,
                source=source,
                target=plain_text(translation) if revised and REDACTED not in source else "",
                author=author,
                layer="reviewed",
            )
    if labels:
        revise_labels(session, turn, labels.meaning_of(source), author=author, seen=labels.seen)
    queue.requeue(session, study, turn, transcribed=True)
    queue.release(session, turn, author)


def _review(session: Session, turn: Turn, language: str, edit: Edit, author: str) -> bool:
    """Whether there was anything to add."""
    require_current(turn, language, edit.seen)
    old, text = best_texts(turn).get(language), edit.text.strip()
    unchanged = old and (old.layer, old.text) == ("reviewed", text)
    if old and unchanged and (language == turn.language or not is_stale(old)):
        return False
    revise(session, turn, language, text, layer="reviewed", author=author, seen=edit.seen)
    return True
