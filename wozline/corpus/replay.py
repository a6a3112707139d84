"""Bringing a call's journal into the database. Doing it twice changes nothing."""

import shutil

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus import memory, texts
from wozline.corpus.audit import audit_listening
from wozline.corpus.ledger import erased_ids
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Answer, Call, Event, Round, Turn
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Speaker
from wozline.corpus.verdicts import score_call
from wozline.protocol import entries


def replay(corpus: Corpus, call_id: str, *, final: bool = False) -> None:
    """With `final`, nothing more will be written, so turns still unheard join the backlog."""
    files = corpus.files(call_id)
    with corpus.writing(call_id) as session:
        if not files.journal.exists():
            return  # It has been erased.
        call = session.get(Call, call_id)
        for entry in files.entries(call.replayed if call else 0):
            if isinstance(entry, entries.Opened):
                call = _open(session, call_id, entry)
            if call is None:
                return
            if isinstance(entry, entries.Identified) and entry.speaker:
                if session.get(Speaker, entry.speaker):
                    call.speaker_id = entry.speaker
                elif entry.speaker in erased_ids(corpus.study)[0]:
                    # They were erased while they keyed in their code, or while the database was away.
                    shutil.rmtree(files.folder)
                    session.flush()
                    session.delete(call)
                    return
            _apply(session, call, entry)
            call.replayed += 1
        if call and final:
            session.flush()
            for turn in call.turns:
                if turn.track == "caller" and turn.hypothesis is None and not turn.due_at:
                    turn.due_at = now()


def _open(session: Session, call_id: str, opened: entries.Opened) -> Call:
    call = Call(id=call_id, replayed=0, **opened.model_dump(exclude={"kind", "at", "staffed", "tag"}))
    begun = select(Round).where(Round.started_at <= opened.started_at)
    if current := session.scalar(begun.order_by(Round.started_at.desc()).limit(1)):
        call.round, call.pilot = current.name, current.pilot
    session.add(call)
    session.flush()
    return call


def _apply(session: Session, call: Call, entry: entries.Entry) -> None:
    match entry:
        case entries.Consented():
            call.consented_at, call.consent_version = entry.at, entry.version
        case entries.Identified():
            call.reference, call.scenario = entry.reference, entry.scenario
        case entries.WizardActed(action="listen"):
            audit_listening(session, entry.wizard, call.id)
        case entries.Finished():
            call.finished = True
        case entries.Scored():
            session.add(
                Answer(questionnaire="keypad", call_id=call.id, question=entry.question, score=entry.score)
            )
        case entries.TurnEnded():
            call.turns.append(
                Turn(
                    number=entry.turn,
                    start=entry.start,
                    end=entry.end,
                    mode=entry.mode,
                    language=call.language,
                )
            )
        case entries.Heard():
            if turn := texts.find_turn(session, call.id, entry.turn):
                texts.add_hypothesis(turn, entry.hypothesis)
            return
        case entries.Unheard():
            if (turn := texts.find_turn(session, call.id, entry.turn)) and turn.hypothesis is None:
                turn.due_at = now()
        case entries.Replied():
            _add_reply(session, call, entry)
            return
        case entries.PromptStarted(answers=int(answered)):
            if turn := texts.find_turn(session, call.id, answered):
                turn.mode = "assisted" if entry.wizard else "auto"
        case entries.Closed():
            call.ending, call.seconds = entry.ending, entry.at
            if call.scenario and (scenario := session.get(Scenario, call.scenario)):
                score_call(session, call, scenario.task, scenario.slots)
            finished = "no-consent" if call.consented_at is None else "completed"
            call.status = entry.ending if entry.ending in ("interrupted", "no-code") else finished
    if call.status == "live":
        call.seconds = entry.at
    details = entry.model_dump(mode="json", exclude={"kind", "at"})
    session.add(Event(call_id=call.id, number=call.replayed, at=entry.at, kind=entry.kind, details=details))


def _add_reply(session: Session, call: Call, reply: entries.Replied) -> None:
    turn = Turn(
        number=reply.turn,
        track="station",
        start=reply.start,
        end=reply.end,
        mode="assisted",
        language=reply.language,
    )
    call.turns.append(turn)
    written = {reply.language: reply.source}
    if reply.engine:
        texts.add_machine_text(turn, call.language, reply.translation, reply.engine)
    else:
        written[call.language] = reply.translation
    for language, text in written.items():
        texts.revise(session, turn, language, text, layer="wizard", author=reply.wizard, seen=0)
    if not reply.engine:
        memory.remember(
            session,
            turn,
            source_language=reply.language,
            target_language=call.language,
            source=reply.source,
            target=reply.translation,
            author=reply.wizard,
            layer="wizard",
        )
