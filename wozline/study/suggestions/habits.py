"""What wizards chose in each kind of situation, read from the corpus."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Call, Event, Turn
from wozline.corpus.tables.tallies import Tally
from wozline.dialog.script import Script
from wozline.protocol.entries import ENTRY, Entry, PromptStarted
from wozline.protocol.hypothesis import Meaning
from wozline.study.suggestions.situation import Meanings, Situation

RECENT_CALLS = 200  # so that the cost stays the same, and habits follow a study that changes

Habits = dict[Hashable, Counter[str]]


def learn_habits(session: Session, script: Script) -> Habits:
    """Pilot calls count, since wizards form their habits in them."""
    assisted = select(Tally.assisted).where(Tally.call_id == Call.id).scalar_subquery()
    recent = select(Call.id).where(assisted, ~Call.synthetic).order_by(Call.started_at.desc())
    calls = session.scalars(recent.limit(RECENT_CALLS)).all()
    journals: dict[str, list[Entry]] = defaultdict(list)
    events = select(Event.call_id, Event.kind, Event.at, Event.details).order_by(Event.call_id, Event.number)
    for call, kind, at, details in session.execute(
        events.where(Event.call_id.in_(calls), Event.kind.in_(("prompt", "turn-ended")))
    ):
        journals[call].append(ENTRY.validate_python({"kind": kind, "at": at, **details}))
    meanings: dict[str, dict[int, Meaning | None]] = defaultdict(dict)
    heard = select(Turn.call_id, Turn.number, Turn.hypothesis["meaning"]).where(Turn.hypothesis.is_not(None))
    for call, turn, meaning in session.execute(heard.where(Turn.call_id.in_(calls))):
        meanings[call][turn] = meaning and Meaning.model_validate(meaning)
    return _habits_of(((journals[call], meanings[call]) for call in calls), script)


def _habits_of(calls: Iterable[tuple[Iterable[Entry], Meanings]], script: Script) -> Habits:
    """A hypothesis counts even if it came after the choice, since the wizard had heard the caller."""
    habits: Habits = defaultdict(Counter)
    holding = script.trouble.slow
    for journal, meanings in calls:
        situation = Situation()
        for entry in journal:
            if isinstance(entry, PromptStarted) and entry.wizard and entry.prompt and entry.prompt != holding:
                for likeness in situation.lessons():
                    habits[likeness][entry.prompt] += 1
            situation = situation.after(entry, meanings, script)
    return dict(habits)
