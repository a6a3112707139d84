"""Which turns go out, read from one snapshot of the database, a few calls at a time."""

import hashlib
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Self

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import aliased, selectinload

from wozline.corpus.exports.model import TRAITS, Dialog, Translated, Utterance
from wozline.corpus.labels import Labels, machine_labels, reviewed_labels
from wozline.corpus.markup import MarkupError, markup_text, plain_text, resolve
from wozline.corpus.sentences import Link, align, is_stale, sentences
from wozline.corpus.splits import split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.imports import Alignment
from wozline.corpus.tables.labels import LabelRevision
from wozline.corpus.tables.memory import MemoryEntry
from wozline.corpus.tables.speakers import Speaker
from wozline.corpus.texts import best_texts
from wozline.errors import WozlineError

_CALLS_AT_ONCE = 50
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")
_TRANSCRIPT = and_(Revision.turn_id == Turn.id, Revision.language == Turn.language)
_LEFT_OUT: dict[str, ColumnElement[bool]] = {
    "without consent": Call.consented_at.is_(None),
    "synthetic": Call.synthetic.is_(True),
    "in a pilot": Call.pilot.is_(True),
    "still going on": Call.status == "live",
}


class Selection:
    def __init__(self, corpus: Corpus, include_unreviewed: bool = False, include_pilot: bool = False) -> None:
        self.corpus, self.study = corpus, corpus.study
        self.include_unreviewed, self.include_pilot = include_unreviewed, include_pilot
        self.on_call: Callable[[], None] = lambda: None
        self._left_out = {
            why: test for why, test in _LEFT_OUT.items() if not (include_pilot and "pilot" in why)
        }
        self._admitted = ~or_(*self._left_out.values())
        self.session = corpus.reading()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.session.close()

    @cached_property
    def call_count(self) -> int:
        return self.session.scalar(select(func.count(Call.id)).where(self._admitted)) or 0

    def calls(self) -> Iterator[Call]:
        """Every call that may go out, with turns that may not."""
        turns = selectinload(Call.turns).options(selectinload(Turn.revisions))
        if not self.include_unreviewed:
            turns = turns.defer(Turn.hypothesis)
        query = select(Call).where(self._admitted).order_by(Call.id).options(turns).limit(_CALLS_AT_ONCE)
        after = ""
        while calls := self.session.scalars(query.where(Call.id > after)).all():
            for call in calls:
                yield call
                self.on_call()
            after = calls[-1].id
            self.session.expunge_all()

    def dialogs(self) -> Iterator[Dialog]:
        return filter(None, map(self.dialog, self.calls()))

    def dialog_lengths(self) -> list[tuple[int, str]]:
        """Calls by the words of their reviewed transcripts, as far as spaces tell. Shortest first."""
        later = aliased(Revision)
        replaced = select(later.id).filter_by(turn_id=Turn.id, language=Turn.language, layer="reviewed")
        words = func.length(Revision.text) - func.length(func.replace(Revision.text, " ", "")) + 1
        query = (
            select(func.sum(words), Call.id)
            .join(Call.turns)
            .join(Revision, _TRANSCRIPT)
            .where(self._admitted, Revision.layer == "reviewed", Revision.text != "")
            .where(~replaced.where(later.id > Revision.id).exists())
            .group_by(Call.id)
        )
        return sorted((length, call) for length, call in self.session.execute(query))

    def speech(self) -> Iterator[tuple[Dialog, Utterance]]:
        return ((dialog, utterance) for dialog in self.dialogs() for utterance in dialog.speech)

    def admits(self, turn: Turn) -> bool:
        transcript = best_texts(turn).get(turn.language)
        return transcript is not None and (self.include_unreviewed or transcript.layer == "reviewed")

    def dialog(self, call: Call) -> Dialog | None:
        # Nothing ties a guest's calls together, so each has a speaker of its own.
        speaker = call.speaker_id or f"G{hashlib.sha256(call.id.encode()).hexdigest()[:10]}"
        turns = sorted(filter(self.admits, call.turns), key=lambda turn: (turn.start, turn.number))
        labels = reviewed_labels(self.session, turns) if self._has_labels else {}
        utterances = [self._utterance(turn, speaker, labels.get(turn.id)) for turn in turns]
        if not (utterances := [one for one in utterances if one.text or one.acoustic]):
            return None
        return Dialog(
            id=call.id,
            speaker=speaker,
            traits=self._traits.get(speaker) or dict.fromkeys(TRAITS, ""),
            split=split_of(call.speaker_id or call.id),
            language=call.language,
            scenario=call.scenario or "",
            utterances=utterances,
            files=self.corpus.files(call.id),
        )

    @cached_property
    def target_languages(self) -> list[str]:
        """Those of the study, and any other that a caller's turn was translated into."""
        others = select(Revision.language).distinct().join(Turn).where(~_TRANSCRIPT, Turn.track == "caller")
        return sorted({*self.study.translate_to, *self.session.scalars(others)})

    def why_empty(self) -> str:
        """What became of the study's turns, for when none is left."""
        transcribed = select(Revision.id).where(_TRANSCRIPT)
        reasons = self._left_out | {"not transcribed yet": ~transcribed.exists()}
        if not self.include_unreviewed:
            reviewed = transcribed.where(Revision.layer == "reviewed").exists()
            reasons["not reviewed yet (--include-unreviewed sends those too)"] = ~reviewed
        left, counts = select(func.count(Turn.id)).join(Call), {}
        for reason, test in reasons.items():
            counts[reason] = self.session.scalar(left.where(test))
            left = left.where(~test)
        counts["without speech"] = self.session.scalar(left)
        told = "; ".join(f"{reason}: {count}" for reason, count in counts.items() if count)
        return f"Turns left out: {told}." if told else "The study has no turns yet."

    def _utterance(self, turn: Turn, caller: str, labels: Labels | None) -> Utterance:
        if labels is None and self.include_unreviewed:
            labels = machine_labels(turn)
        best = best_texts(turn)
        transcript = best.pop(turn.language)
        markup = _NOT_IN_XML.sub(" ", markup_text(transcript))
        try:
            acoustic = resolve(markup).acoustic
        except MarkupError as error:
            raise WozlineError(f"Call {turn.call_id}, turn {turn.number}, {error}") from None
        source = _sentences(transcript)
        speaker = caller if turn.track == "caller" else "station"
        return Utterance(
            id=f"{speaker}-{turn.call_id}-{turn.number:04}",
            number=turn.number,
            track=turn.track,
            speaker=speaker,
            language=turn.language,
            start=turn.start,
            end=turn.end,
            mode=turn.mode,
            markup=" ".join(markup.split()),
            sentences=source,
            acoustic=acoustic,
            layer=transcript.layer,
            labels=labels if labels and labels.text == " ".join(source) else None,
            translations={
                language: Translated(target, self._links(transcript, text, source, target), text.layer)
                for language, text in sorted(best.items())
                if self._sends(text) and (target := _sentences(text))
            },
        )

    def _sends(self, translation: Revision) -> bool:
        revoked_at = self._revoked.get((translation.turn_id, translation.language, plain_text(translation)))
        if revoked_at and revoked_at >= translation.created_at:
            return False
        return self.include_unreviewed or (translation.layer != "machine" and not is_stale(translation))

    def _links(
        self, transcript: Revision, text: Revision, source: list[str], target: list[str]
    ) -> list[Link]:
        given = self.session.get(Alignment, text.id) if self._has_alignments else None
        if given and given.transcript_id == transcript.id:
            links = [Link(tuple(origin), tuple(translation)) for origin, translation in given.links]
            if [len({n for link in links for n in link[side]}) for side in (0, 1)] == [
                len(source),
                len(target),
            ]:
                return links
        return align(source, target)

    @cached_property
    def _has_labels(self) -> bool:
        return self.session.scalar(select(LabelRevision.id).limit(1)) is not None

    @cached_property
    def _has_alignments(self) -> bool:
        return self.session.scalar(select(Alignment.translation_id).limit(1)) is not None

    @cached_property
    def _revoked(self) -> dict[tuple[int, str, str], datetime | None]:
        entries = select(MemoryEntry).where(MemoryEntry.revoked_at.is_not(None)).order_by(MemoryEntry.id)
        return {(e.turn_id, e.target_language, e.target): e.revoked_at for e in self.session.scalars(entries)}

    @cached_property
    def _traits(self) -> dict[str, dict[str, str]]:
        return {
            speaker: {trait: _NOT_IN_XML.sub(" ", str(attributes.get(trait, ""))) for trait in TRAITS}
            for speaker, attributes in self.session.execute(select(Speaker.id, Speaker.attributes))
        }


def _sentences(revision: Revision) -> list[str]:
    cleaned = (" ".join(_NOT_IN_XML.sub(" ", sentence).split()) for sentence in sentences(revision))
    return list(filter(None, cleaned))
