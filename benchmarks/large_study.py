"""A made-up study of any size: some calls stored as the client stores them, and copies of those in SQL."""

import random
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Table, func, insert, literal, select, update
from sqlalchemy.orm import Session

from tests.rig.journals import Journal, meaning
from tests.rig.scenarios import enrol
from wozline.corpus.memory import remember
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import Base, now
from wozline.corpus.tables.calls import Answer, Call, Round, Turn
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Speaker
from wozline.corpus.tables.tallies import Tally
from wozline.corpus.tallies import recount_stale
from wozline.corpus.texts import best_texts, revise
from wozline.study.assignment import deal_to_all
from wozline.study.questionnaire import QUESTIONS, SUS

TURNS_A_CALL, ORIGINALS, DAYS = 10, 100, 60
_SENTENCES = Path(__file__).parent / "data" / "hotel-requests.dev.tsv"
_PROMPTS = ("which-dates", "which-room-type", "which-name", "booked", "rephrase", "anything-else")


def fill(corpus: Corpus, speakers: int) -> None:
    """Each speaker has called once for each scenario on their sheet."""
    chance = random.Random(1)
    listed = enrol(corpus, speakers)
    deal_to_all(corpus)
    sentences = [line.split("\t") for line in _SENTENCES.read_text("utf-8").splitlines()[1:]]
    originals = [_store_call(corpus, chance, sentences) for _ in range(ORIGINALS)]
    recount_stale(corpus)
    with corpus.writing() as session:
        scenarios = session.execute(
            select(Scenario.id, Scenario.speaker_id, Scenario.task, Scenario.subtask)
        ).all()
        calls = _multiply(corpus, session, originals, len(scenarios) // ORIGINALS)
        session.add_all([Round(name="pilot", pilot=True), Round(name="main")])
        session.flush()
        facts, tallies = [], []
        for place, (call, (scenario, speaker, task, subtask)) in enumerate(
            zip(calls, scenarios, strict=True)
        ):
            started_at = now() - timedelta(days=DAYS * (1 - place / len(calls)) ** 1.3)
            pilot = place < len(calls) // 50
            facts.append(
                {"id": call, "started_at": started_at, "speaker_id": speaker, "scenario": scenario}
                | {"pilot": pilot, "round": "pilot" if pilot else "main", "finished": chance.random() < 0.9}
                | {"outcome": chance.choice(["success"] * 6 + ["partial", "failure", None])}
            )
            tallies.append({"call_id": call, "day": started_at.date(), "task": task, "subtask": subtask})
        session.execute(update(Call), facts)
        session.execute(update(Tally), tallies)
        traits = {
            "gender": ["f", "m"],
            "age": list(map(str, range(18, 80))),
            "region": ["north", "centre", "south"],
        }
        attributes = ({name: chance.choice(values) for name, values in traits.items()} for _ in listed)
        session.execute(update(Speaker), [{"id": one.id, "attributes": next(attributes)} for one in listed])
        answers = [
            {
                "questionnaire": SUS,
                "speaker_id": one.id,
                "question": str(number),
                "score": chance.randint(1, 5),
            }
            for one in listed
            for number in QUESTIONS
        ]
        session.execute(insert(Answer), answers)


def _store_call(corpus: Corpus, chance: random.Random, sentences: list[list[str]]) -> str:
    wizard = chance.choice(["anna", "bruno", "carla", None, None])
    journal = Journal(wizard=wizard)
    for call_type, italian, english, _ in chance.sample(sentences, TURNS_A_CALL):
        journal.says(italian, english, meaning(call_type))
        prompt = chance.choice(_PROMPTS)
        suggested = wizard and chance.choice([prompt, "accept"])
        journal.plays(prompt, after=chance.lognormvariate(0.6, 0.6), suggested=suggested)
    journal.finishes(understood=chance.randint(2, 5), satisfied=chance.randint(3, 5))
    call = journal.store(
        corpus, level=chance.choice([8000] * 30 + [100, 32700]), missing=chance.expovariate(3)
    )
    with corpus.writing() as session:
        for turn in session.get_one(Call, call).turns if wizard else ():
            texts = {language: text.text for language, text in best_texts(turn).items()}
            for language, text in texts.items():
                corrected = text.partition(" ")[2] if chance.random() < 0.5 else text
                revise(session, turn, language, corrected, layer="wizard", author=wizard, seen=0)
            pair = {
                "source_language": "it",
                "target_language": "en",
                "source": texts["it"],
                "target": texts["en"],
            }
            remember(session, turn, **pair, author=wizard, layer="wizard")
    return call


def _multiply(corpus: Corpus, session: Session, originals: list[str], times: int) -> list[str]:
    """Copies every row that belongs to a call or to a turn."""
    turns = session.scalar(select(func.max(Turn.id))) or 0

    def copy_rows(table: Table, copy: int) -> None:
        own = {"calls": "id", "turns": "call_id"}.get(table.name)
        call = table.c.get(own or "call_id")
        turn = table.c.id if table.name == "turns" else table.c.get("turn_id")
        if call is None and turn is None:
            return
        values = {column.name: column for column in table.c if own or column.name != "id"}
        if call is not None:
            values[call.name] = call + literal(f"-{copy}")
        if turn is not None:
            values[turn.name] = turn + copy * turns
        rows = select(*values.values()).where(call.in_(originals) if turn is None else turn <= turns)
        session.execute(insert(table).from_select(list(values), rows))

    calls = list(originals)
    for copy in range(1, times):
        for table in Base.metadata.sorted_tables:
            copy_rows(table, copy)
        for original in originals:
            calls.append(f"{original}-{copy}")
            corpus.files(calls[-1]).folder.symlink_to(original)
    return calls
