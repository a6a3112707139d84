"""Turns that were recognised before there was a model to translate them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import exists, func, select
from sqlalchemy.orm import aliased

from wozline.config.translation import WHISPER
from wozline.corpus.markup import plain_text
from wozline.corpus.memory import remembered_first
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Revision, Turn
from wozline.corpus.texts import add_machine_text, best_texts
from wozline.protocol.hypothesis import Hypothesis, Translation
from wozline.protocol.requests import MAX_TEXT_LENGTH

RETRY_SECONDS = 5


@dataclass(frozen=True)
class WantedTranslation:
    call: str
    turn: int
    revision: int  # the recogniser's text that it was found by
    text: str
    source: str
    target: str


@dataclass
class _Sweep:
    """How far the search for one language has come, in the order that texts were stored."""

    committed: int  # no text was still being stored below this id when the pass began
    after: int = 0
    first_failure: int | None = None
    resumes_at: float = 0


class Untranslated:
    """Comes back only for the newest transcripts, and for those that got no translation."""

    def __init__(self, corpus: Corpus, clock: Callable[[], float] = time.monotonic) -> None:
        self._corpus, self._clock = corpus, clock
        study = corpus.study
        routes = study.translation.routes(study.language, study.translate_to, study.wizard_language)
        translatable = (to for to in study.translate_to if set(routes[study.language, to]) - {WHISPER})
        self._committed, self._committed_at = corpus.last_committed(Revision.id), clock()
        self._sweeps = {target: _Sweep(self._committed) for target in translatable}

    def next(self) -> WantedTranslation | None:
        for target, sweep in self._sweeps.items():
            if sweep.resumes_at <= self._clock() and (wanted := self._find(target, sweep)):
                return wanted
        return None

    def store(self, wanted: WantedTranslation, translations: Sequence[Translation]) -> None:
        sweep = self._sweeps[wanted.target]
        if translations:
            self._save(wanted, translations)
        else:
            sweep.first_failure = sweep.first_failure or wanted.revision
            sweep.resumes_at = self._clock() + RETRY_SECONDS
        sweep.after = wanted.revision

    def _find(self, target: str, sweep: _Sweep) -> WantedTranslation | None:
        source, other = self._corpus.study.language, aliased(Revision)
        translated = exists().where(
            other.turn_id == Revision.turn_id,
            other.language == target,
            other.layer == "machine",
            other.author != WHISPER,
        )
        # Whisper's translation was only a stopgap, unless another engine had its say beside it.
        second_engine = Turn.hypothesis[("translations", target, 1, "engine")].as_string()
        waiting = exists().where(
            Turn.id == Revision.turn_id, Turn.language == source, second_engine.is_(None)
        )
        query = (
            select(Revision)
            .filter_by(layer="machine", language=source)
            .where(func.length(Revision.text).between(1, MAX_TEXT_LENGTH), ~translated, waiting)
            .order_by(Revision.id)
            .limit(1)
        )
        with self._corpus.reading() as session:
            if found := session.scalar(query.where(Revision.id > sweep.after)):
                checked = plain_text(best_texts(found.turn)[source])
                text = checked if 0 < len(checked) <= MAX_TEXT_LENGTH else found.text
                return WantedTranslation(found.turn.call_id, found.turn_id, found.id, text, source, target)
        sweep.after = (
            min(sweep.committed, sweep.first_failure - 1) if sweep.first_failure else sweep.committed
        )
        sweep.first_failure, sweep.committed = None, self._last_committed()
        return None

    def _last_committed(self) -> int:
        """Asking holds all writers up for a moment, and an older answer is as true."""
        if self._clock() - self._committed_at >= RETRY_SECONDS:
            self._committed, self._committed_at = self._corpus.last_committed(Revision.id), self._clock()
        return self._committed

    def _save(self, wanted: WantedTranslation, translations: Sequence[Translation]) -> None:
        with self._corpus.writing(wanted.call) as session:
            turn = session.get(Turn, wanted.turn)
            if turn is None or turn.hypothesis is None:
                return
            hypothesis = Hypothesis(**turn.hypothesis)
            both = [*translations, *hypothesis.translations.get(wanted.target, ())]
            both.sort(key=lambda one: -one.confidence)
            offered = remembered_first(session, wanted.text, wanted.source, wanted.target, both)
            richer = {"translations": hypothesis.translations | {wanted.target: offered}}
            turn.hypothesis = hypothesis.model_copy(update=richer).model_dump(mode="json")
            add_machine_text(turn, wanted.target, offered[0].text, offered[0].engine)
