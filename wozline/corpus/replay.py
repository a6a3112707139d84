"""Bringing a call's journal into the database. Doing it twice changes nothing."""

from sqlalchemy.orm import Session

from wozline.corpus import memory, texts
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Event, Turn
from wozline.protocol import entries


def replay(corpus: Corpus, call_id: str, *, final: bool = False) -> None:
    """With `final`, nothing more will be written, so turns still unheard join the backlog."""
    with corpus.writing() as session:
        call = session.get(Call, call_id, with_for_update=True)
        for entry in corpus.files(call_id).entries(call.replayed if call else 0):
            if isinstance(entry, entries.Opened):
                call = Call(id=call_id, replayed=0, **entry.model_dump(exclude={"kind", "at", "staffed"}))
                session.add(call)
                session.flush()
            if call is None:
                return
            _apply(session, call, entry)
            call.replayed += 1
        if call and final:
            for turn in call.turns:
                if turn.track == "caller" and turn.hypothesis is None and not turn.due_at:
                    turn.due_at = now()


def _apply(session: Session, call: Call, entry: entries.Entry) -> None:
    match entry:
        case entries.Consented():
            call.consented_at = entry.at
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
            finished = "no-consent" if call.consented_at is None else "completed"
            call.status = "interrupted" if entry.ending == "interrupted" else finished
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
