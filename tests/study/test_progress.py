"""The dashboard's figures, from journals, and after everything that can change a stored call."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from tests.rig.collection import tone
from tests.rig.journals import Journal
from tests.rig.scenarios import dealt, enrol
from tests.rig.station import Station
from wozline.cli import reports
from wozline.config.quotas import is_in_group
from wozline.config.schedule import Schedule
from wozline.corpus.imports.storing import IncomingCall, IncomingTurn, Text, store
from wozline.corpus.review import boundaries
from wozline.corpus.review.redaction import Redaction, redact
from wozline.corpus.store import Corpus
from wozline.corpus.tallies import recount_stale
from wozline.corpus.texts import find_turn, revise
from wozline.errors import WozlineError
from wozline.study.assignment import deal_to_all
from wozline.study.erasure import erase
from wozline.study.progress.completion import as_csv, as_workbook, completion_list
from wozline.study.progress.overnight import last_night
from wozline.study.progress.report import PARTS, report
from wozline.study.progress.scope import Scope
from wozline.study.progress.search import CallFilter, find_calls
from wozline.study.rounds import mark_pilot, start_round

QUOTAS = {"calls": 10, "by": {"age": {"18-39": {"speakers": 2}, "40+": {"speakers": 1}}}}


@pytest.fixture
def corpus(tmp_path):
    return Corpus(Station(tmp_path / "study", quotas=QUOTAS).study)


def figures(corpus, part, **scope):
    recount_stale(corpus)
    return report(corpus, Scope(**scope), part)


def done(corpus, **scope):
    """Speakers, calls, turns and seconds."""
    amounts = figures(corpus, "amounts", **scope)
    counts = [amounts[name]["done"] for name in ("speakers", "calls", "turns")]
    return [*counts, round(3600 * amounts["hours"]["done"])]


def found(corpus, search="", **wanted):
    recount_stale(corpus)
    with corpus.reading() as session:
        return find_calls(session, CallFilter(search=search, **wanted), corpus.study.schedule)


def booking(speaker=None, scenario=None, **facts):
    journal = Journal(speaker, scenario, wizard="anna", **facts)
    journal.says("vorrei una camera doppia", "I would like a double room").plays(
        "which-name", 1, "which-name"
    )
    return journal.says("a nome Niccolò Bianchi").plays("booked", 3, "how-many").finishes()


def test_every_figure_follows_an_edit_a_redrawing_a_redaction_an_import_and_an_erasure(database, corpus):
    (speaker,) = enrol(corpus, 1, age="30")
    call = booking(speaker.id).store(corpus)
    assert done(corpus) == [1, 1, 2, 6]
    assert figures(corpus, "vocabulary")["different"] == 8
    assert found(corpus, "NICCOLO double") == [call]

    with corpus.writing() as session:
        turn = find_turn(session, call, 1)
        revise(session, turn, "it", "vorrei una camera singola", layer="wizard", author="anna", seen=0)
    corrected = {"words": 4, "rate": 0.25}
    assert figures(corpus, "corrections")["transcripts"] == corrected
    assert (found(corpus, "doppia"), found(corpus, '"camera singola"')) == ([], [call])

    with corpus.writing() as session:
        boundaries.split(
            session, corpus, find_turn(session, call, 1), 2, "vorrei una", "camera singola", "ada"
        )
    assert done(corpus) == [1, 1, 3, 6]
    assert figures(corpus, "corrections")["transcripts"] == corrected
    with corpus.writing() as session:
        boundaries.merge(session, corpus, find_turn(session, call, 1), "vorrei una", "ada")
        boundaries.move(session, corpus, find_turn(session, call, 1), 1, 3, "ada")
    assert done(corpus) == [1, 1, 2, 5]
    assert figures(corpus, "vocabulary")["words"] == 8
    assert figures(corpus, "responses")["median"] == 2

    redact(corpus, call, 2, Redaction(7, 9, "Niccolò Bianchi", "a nome [redacted]", seen=0), "ada")
    assert figures(corpus, "vocabulary")["different"] == 6
    assert found(corpus, "bianchi") == []

    turns = [IncomingTurn(1, "it", {"it": Text("una sveglia", "reviewed")}, 0, 2)]
    store(corpus, [IncomingCall("old-1", "it", turns, speaker="x", ulaw=tone(2))], consent="1", author="ada")
    assert done(corpus) == [2, 2, 3, 7]

    erase(corpus, "ada", speakers=[speaker.id])
    assert done(corpus) == [1, 1, 1, 2]
    assert figures(corpus, "vocabulary")["different"] == 2
    assert figures(corpus, "responses")["answers"] == figures(corpus, "suggestions")["offered"] == 0
    assert figures(corpus, "usability")["assisted"]["calls"] == 0
    assert all(figures(corpus, part) for part in PARTS)


def test_synthetic_calls_never_count_and_pilot_calls_only_on_request(corpus):
    nothing = {part: figures(corpus, part, pilot=True) for part in PARTS if part != "overnight"}
    synthetic = booking(synthetic=True).store(corpus)
    assert {part: figures(corpus, part, pilot=True) for part in nothing} == nothing

    calls = {}
    for name in ("trial", "main"):
        with corpus.writing() as session:
            start_round(session, name, name == "trial", "ada")
        calls[name] = booking().store(corpus)
    counted = [done(corpus, **scope)[1] for scope in ({}, {"pilot": True}, {"round": "trial"})]
    assert counted == [1, 2, 1]
    kinds = [found(corpus, kind=kind) for kind in ("real", "pilot", "synthetic")]
    assert kinds == [[calls["main"]], [calls["trial"]], [synthetic]]
    with corpus.writing() as session:
        mark_pilot(session, [calls["main"]], True, "ada")
    assert done(corpus)[1] == 0
    with pytest.raises(WozlineError, match=r'no round "mian".*main'):
        figures(corpus, "amounts", round="mian")


def test_quotas_coverage_waits_suggestions_and_bad_audio(corpus):
    young, old, _unknown = (enrol(corpus, 1, age=age)[0].id for age in ("39", "40", ""))
    deal_to_all(corpus)
    scenario = dealt(corpus, speaker_id=young)[0]
    clipped = booking(young, scenario.id).store(corpus, level=32767)
    quiet = booking(young, scenario.id).store(corpus, level=60)
    gaps = Journal(old).says("pronto").store(corpus, missing=1)
    Journal().store(corpus)

    amounts = figures(corpus, "amounts")
    assert amounts["calls"] == {"done": 3, "quota": 10}
    groups = [(row["group"], row["speakers"], row["calls"]["done"]) for row in amounts["attributes"]["age"]]
    assert groups == [
        ("18-39", {"done": 1, "quota": 2}, 2),
        ("40+", {"done": 1, "quota": 1}, 1),
        (None, {"done": 0, "quota": None}, 0),
    ]
    covered = [(row["subtask"], row["finished"]) for row in figures(corpus, "subtasks") if row["finished"]]
    assert covered == [(scenario.subtask, 1)]
    responses = figures(corpus, "responses")
    assert responses["wizards"] == [{"wizard": "anna", "answers": 4, "median": 2, "slow": 3}]
    assert responses["histogram"][:5] == [0, 2, 0, 2, 0]
    assert figures(corpus, "suggestions")["rate"] == 0.5
    assert [found(corpus, audio=fault) for fault in ("clipped", "quiet", "gaps")] == [
        [clipped],
        [quiet],
        [gaps],
    ]
    assert [(row["speaker"], row["bad"]) for row in figures(corpus, "audio")["speakers"]] == [
        (young, 2),
        (old, 1),
    ]
    assert found(corpus, speaker=old.lower(), mode="automated") == found(corpus, gaps) == [gaps]
    assert found(corpus, "%") == found(corpus, "' OR 1=1 --") == []


@pytest.mark.parametrize(
    ("value", "group", "belongs"),
    [("F", "f|female", True), ("30", "18–30", True), ("31", "18-30", False), ("18-30", "18-30", True)],
)
def test_a_group_is_a_value_or_a_range(value, group, belongs):
    assert is_in_group(value, group) == belongs


def test_on_a_monday_overnight_is_the_weekend():
    staffed = {day: ["09:00-17:00"] for day in ("mon", "tue", "wed", "thu", "fri")}
    monday = datetime(2026, 3, 30, 10, tzinfo=UTC)  # The clocks went forward on Sunday.
    night = last_night(Schedule(time_zone="Europe/Rome", staffed=staffed), monday)
    assert night == (datetime(2026, 3, 27, 16, tzinfo=UTC), datetime(2026, 3, 30, 7, tzinfo=UTC))
    assert last_night(Schedule(), monday) == (monday - timedelta(hours=16), monday - timedelta(hours=1))


def test_overnight_counts_the_nights_calls_however_they_went(corpus):
    start, _ = last_night(corpus.study.schedule, datetime.now(UTC))
    night = start + timedelta(minutes=1)
    booking(started_at=start - timedelta(minutes=1)).store(corpus)
    booking(started_at=night, synthetic=True).store(corpus)
    booking(started_at=night).store(corpus)
    broken = Journal(started_at=night).store(corpus, ending="interrupted")
    overnight = figures(corpus, "overnight")
    assert [overnight[name] for name in ("calls", "finished", "turns", "interrupted")] == [2, 1, 2, 1]
    assert found(corpus, overnight=True, status="interrupted") == [broken]


def test_the_completion_list_runs_no_formula_in_a_spreadsheet(corpus):
    names = ['=HYPERLINK("x")', " +1", "@SUM(1)", "a;=1+1", "Niccolò"]
    speaker = [enrol(corpus, 1, name)[0] for name in names][-1].id
    deal_to_all(corpus)
    for scenario in dealt(corpus, speaker_id=speaker):
        booking(speaker, scenario.id).store(corpus)
    booking("S000001", dealt(corpus, speaker_id="S000001")[0].id, synthetic=True).store(corpus)
    rows = completion_list(corpus, "ada")
    assert [row[2:6] for row in rows[1:]] == [["no", 0, 10, 0]] * 4 + [["yes", 10, 10, 10]]

    cells = load_workbook(io.BytesIO(as_workbook(rows))).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]
    written = [row[1] for row in csv.reader(io.StringIO(as_csv(rows).decode("utf-8-sig")))]
    assert written[1:] == ['\'=HYPERLINK("x")', "' +1", "'@SUM(1)", "a;'=1+1", "Niccolò"]


def test_the_commands_give_the_same_figures(corpus, tmp_path):
    def run(command, *arguments):
        return CliRunner().invoke(reports.app, [command, str(corpus.study.folder), *arguments])

    assert "0 speakers, 0 of 10 calls" in run("progress").stdout
    call = booking(enrol(corpus, 1)[0].id).store(corpus)
    assert "1 of 10 calls, 2 turns" in (text := run("progress").stdout) and "taken: 1 of 2" in text
    assert json.loads(run("progress", "--json").stdout)["vocabulary"]["words"] == 8
    assert "2.0, n=1" in run("usability").stdout
    assert json.loads(run("search", "doppia", "--mode", "assisted", "--json").stdout)["id"] == call
    assert run("search", "--mode", "automated").stdout == ""
    assert "since" in (refused := run("search", "--since", "yesterday")).output and refused.exit_code == 2
    assert run("completion", "--out", str(tmp_path / "pay.xlsx")).exit_code == 0
    assert load_workbook(tmp_path / "pay.xlsx").active["A2"].value == "S000001"
