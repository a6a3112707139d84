"""Deals each speaker a sheet of scenarios, once, and tells which of them comes next."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.study.cards import Cards
from wozline.study.scenarios import Dealer, Kind
from wozline.study.tasks import FILE, READ, load_task_model

_AT_ONCE = 50  # speakers in a transaction, so that a live call never waits long for the database

FINISHED = exists().where(
    Call.speaker_id == Scenario.speaker_id,
    Call.scenario == Scenario.id,
    Call.finished | Call.outcome.in_(("success", "partial")),
)
_UNDEALT = (
    select(Identity.speaker_id)
    .where(~exists().where(Scenario.speaker_id == Identity.speaker_id))
    .order_by(Identity.number)
)


def next_scenario(session: Session, study: Study, speaker: Speaker) -> tuple[str, int] | None:
    """Its id and its position on the speaker's sheet. The session must be one for writing."""
    deal_to(session, study, speaker.id)
    unfinished = select(Scenario.id, Scenario.position).where(Scenario.speaker_id == speaker.id, ~FINISHED)
    found = session.execute(unfinished.order_by(Scenario.position).limit(1)).first()
    return (found.id, found.position) if found else None


def has_sheet(session: Session, speaker: str) -> bool:
    return bool(session.scalar(select(exists().where(Scenario.speaker_id == speaker))))


def deal_to(session: Session, study: Study, speaker: str) -> None:
    if not has_sheet(session, speaker):
        _deal(session, study, [speaker])


def deal_to_all(corpus: Corpus) -> int:
    """How many speakers got a sheet."""
    dealt = 0
    while True:
        with corpus.writing() as session:
            more = _deal(session, corpus.study, session.scalars(_UNDEALT.limit(_AT_ONCE)).all())
        if not more:
            return dealt
        dealt += more


def deal_again(corpus: Corpus) -> int:
    """New sheets for the speakers who have not called yet."""
    with corpus.writing() as session:
        session.execute(delete(Scenario).where(~exists().where(Call.speaker_id == Scenario.speaker_id)))
    return deal_to_all(corpus)


def _deal(session: Session, study: Study, speakers: Sequence[str]) -> int:
    if not speakers or not (study.folder / FILE).exists():
        return 0
    model = load_task_model(study.folder)
    cards = Cards(model, study.folder)
    used = _used(session)
    seed = f"{model.seed} {sum(kinds.total() for kinds in used.values())}"
    # Each condition covers the tasks by itself, so that conditions differ in nothing else.
    dealers = {name: Dealer(model, f"{seed} {name}", used[name] + used[READ]) for name in model.conditions}
    sizes = {name: used[name].total() for name in model.conditions}
    chance = random.Random(seed)
    rows: list[dict[str, Any]] = []
    for speaker in speakers:
        # A speaker keeps to one condition: words read in one scenario would colour the next.
        # Ties go by lot, since a list may alternate too, such as between women and men.
        condition = min(sizes, key=lambda name: (sizes[name], chance.random()))
        drafts = dealers[condition].sheet()
        sizes[condition] += sum(draft.task != READ for draft in drafts)
        rows += [
            vars(draft)
            | {"id": f"{speaker}-{position:02}", "speaker_id": speaker, "position": position}
            | {"condition": READ if draft.task == READ else condition, "card": cards.draw(draft)}
            for position, draft in enumerate(drafts, 1)
        ]
    session.execute(insert(Scenario), rows)
    return len(speakers)


def _used(session: Session) -> dict[str, Counter[Kind]]:
    used: dict[str, Counter[Kind]] = defaultdict(Counter)
    kinds = Scenario.condition, Scenario.task, Scenario.subtask
    for condition, task, subtask, count in session.execute(select(*kinds, func.count()).group_by(*kinds)):
        used[condition][task, subtask] = count
    return used
