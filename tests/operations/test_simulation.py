import json
from pathlib import Path

from tests.rig.station import edit_toml, wozline
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.understanding.first_use import study_model

# The study's own wording is kept for the benchmark.
CALLERS = Path(__file__).parents[2] / "benchmarks" / "data" / "hotel-callers.dev.toml"


def simulate(station, *options):
    done = wozline("simulate", station.folder, "--json", *options)
    assert done.returncode == 0, done.stderr
    *calls, summary = map(json.loads, done.stdout.splitlines())
    return calls, summary


def test_in_writing_most_calls_succeed_and_with_scenarios_swapped_hardly_any(station):
    calls, summary = simulate(station, "--text", "--calls", 100, "--callers", CALLERS)
    assert (len(calls), summary["stuck"]) == (100, 0)
    assert summary["success"] >= 90
    assert summary["success_if_swapped"] < 0.02
    assert not station.study.data.exists()


def test_calls_at_once_over_sip_answer_questions_and_are_stored_as_synthetic_with_their_scores(station):
    # Both callers ask the way, so the place is all that tells their calls apart.
    scenarios = station.folder / "scenarios.toml"
    head, _, tasks = scenarios.read_text("utf-8").partition("[tasks.information.subtasks.opening-hours]")
    directions = tasks[tasks.index("[tasks.information.subtasks.directions]") :].partition("\n\n")[0]
    scenarios.write_text(head + directions, "utf-8")
    vague = {"directions": {"say": ["Vorrei alcune informazioni, per favore."]}}
    edit_toml(station.folder / "callers.toml", {"requests": {"information": vague}})
    edit_toml(station.folder / "requests.toml", {"keypad": {"after": 1}})
    labels = {name: {"label": ""} for name in ("room-price", "service", "facility")}
    edit_toml(station.folder / "requests.toml", {"types": {"information": {"forms": labels}}})
    station.configure(mode="auto", translate_to=[], calls={"recognition_seconds": 50, "silence_seconds": 30})
    study_model(station.folder, "it")
    station.start("server")
    station.start("client")
    calls, summary = simulate(station, "--calls", 2, "--at-once", 2, "--noise", 30)
    assert (summary["success"], summary["stuck"], summary["success_if_swapped"]) == (2, 0, 0), calls
    corpus = Corpus(station.study)
    with corpus.reading() as session:
        for call in calls:
            stored = session.get(Call, call["call"])
            assert (stored.synthetic, stored.finished, stored.verdict) == (True, True, "success")
            assert len(stored.turns) == call["turns"] == len(call["delays"])
            assert ["station", "Dove vuole andare?"] in call["dialog"]
    corpus.engine.dispose()
