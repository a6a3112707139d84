"""The usability report keeps assisted and automated calls apart."""

import numpy as np
import pytest
from scipy import stats

from tests.rig.journals import Journal
from tests.rig.scenarios import enrol
from tests.rig.station import Station
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.corpus.tallies import recount_stale
from wozline.protocol.entries import Enquired
from wozline.study.progress.report import report
from wozline.study.progress.scope import Scope
from wozline.study.questionnaire import QUESTIONS, store_answers


@pytest.fixture
def corpus(tmp_path):
    return Corpus(Station(tmp_path / "study").study)


def judge(corpus, call, **judgements):
    with corpus.writing() as session:
        for name, judgement in judgements.items():
            setattr(session.get(Call, call), name, judgement)


def usability(corpus):
    recount_stale(corpus)
    return report(corpus, Scope(), "usability")


def values(mode, *names):
    return [mode[name]["value"] for name in names]


def test_each_mode_has_its_own_figures_and_a_person_overrules_the_automatic_score(database, corpus):
    by_day, by_night, both = (speaker.id for speaker in enrol(corpus, 3))
    for speaker, outcome in ((by_day, "success"), (both, None)):
        journal = Journal(speaker, wizard="anna").says("uno").plays("hold").plays("hold").plays("which-dates")
        judge(
            corpus,
            journal.plays("which-dates").finishes(satisfied=5).store(corpus),
            outcome=outcome,
            verdict="failure",
        )
    for speaker, outcome, verdict in ((by_night, None, "success"), (both, "failure", "success")):
        journal = Journal(speaker).says("uno").plays("rephrase").says("due")
        journal.add(Enquired, number=1, status="open", again=True).plays("which-dates")
        judge(corpus, journal.finishes(satisfied=2).store(corpus), outcome=outcome, verdict=verdict)
    with corpus.writing() as session:
        store_answers(session, by_day, {number: 5 if number % 2 else 1 for number in QUESTIONS})
        store_answers(session, by_night, {number: 2 if number % 2 else 4 for number in QUESTIONS})
        store_answers(session, both, dict.fromkeys(QUESTIONS, 3))

    assisted, automated, mixed = usability(corpus).values()
    names = "success", "turns", "seconds", "reprompts", "sus"
    assert values(assisted, *names) == [1, 1, 12, 1, 100]
    assert values(automated, *names) == [0.5, 2, 11, 2, 25]
    assert (assisted["success"]["n"], automated["success"]["n"], mixed["sus"]["value"]) == (1, 2, 50)
    assert [mode["keypad"]["satisfied"]["value"] for mode in (assisted, automated)] == [5, 2]
    assert automated["turns"]["interval"] is None


def test_intervals_are_students_and_wilsons_when_each_caller_calls_once(corpus):
    turns = [1, 2, 2, 3, 4, 6]
    for number in turns:
        journal = Journal()
        for _ in range(number):
            journal.says("sì")
        judge(corpus, journal.store(corpus), outcome="success")
    automated = usability(corpus)["automated"]
    student = stats.t.interval(0.95, len(turns) - 1, np.mean(turns), stats.sem(turns))
    assert automated["turns"]["interval"] == pytest.approx(student, abs=0.01)
    wilson = stats.binomtest(6, 6).proportion_ci(method="wilson")
    assert automated["success"]["interval"] == pytest.approx(tuple(wilson), abs=0.01)
