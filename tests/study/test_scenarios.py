"""The task model, and the scenarios made from it."""

import json
from collections import Counter
from datetime import date

import pytest

from tests.rig.station import edit_toml, wozline
from wozline.errors import WozlineError
from wozline.operations.starters import STARTERS
from wozline.study import sheets
from wozline.study.coverage import coverage
from wozline.study.scenarios import generate
from wozline.study.tasks import load_task_model

HOTEL = load_task_model(STARTERS / "config" / "hotel")
TRAINS = load_task_model(STARTERS / "config" / "trains")


def values(model, count=1000):
    for draft in generate(model, count, 0):
        yield {name: filled["value"] for name, filled in draft.slots.items()}


def spread(counts):
    return max(counts) - min(counts)


@pytest.mark.parametrize("count", [5, 23, 500])
def test_any_number_of_scenarios_covers_tasks_and_subtasks_evenly(count):
    tasks = coverage(HOTEL, generate(HOTEL, count, 3))["tasks"]
    assert set(tasks) == {"information", "request", "cancel", "complaint", "change"}
    assert spread([sum(subtasks.values()) for subtasks in tasks.values()]) <= 1
    assert all(spread(subtasks.values()) <= 1 for subtasks in tasks.values())


def test_every_choice_has_its_turn():
    slots = coverage(HOTEL, generate(HOTEL, 300, 0))["slots"]
    for name in ("room_type", "service", "place", "device", "dish", "nights"):
        assert len(slots[name]["used"]) == slots[name]["values"]
    assert spread(slots["place"]["used"].values()) <= 1


def test_hours_suit_their_service_and_a_change_changes_something():
    scenarios = list(values(HOTEL))
    breakfasts = [each for each in scenarios if each.get("service") == "breakfast" and "hour" in each]
    assert breakfasts
    assert all("07:00" <= each[slot] <= "10:00" for each in breakfasts for slot in ("hour", "new_hour"))
    changes = [(each[name[4:]], each[name]) for each in scenarios for name in each if name.startswith("new_")]
    assert len(changes) == 200
    assert all(old != new for old, new in changes)
    assert all(each["charged"] > each["price"] for each in scenarios if "charged" in each)


def test_a_train_goes_elsewhere_and_comes_back_within_a_fortnight():
    scenarios = list(values(TRAINS))
    assert all(each["origin"] != each["destination"] for each in scenarios)
    stays = {
        (date.fromisoformat(f"2030-{each['return_date']}") - date.fromisoformat(f"2030-{each['date']}")).days
        for each in scenarios
        if "return_date" in each
    }
    assert stays == set(range(1, 15))


def test_the_command_gives_the_same_scenarios_for_the_same_seed(station):
    listed = wozline("scenarios", station.folder, "--count", 20, "--seed", 7, "--json").stdout.splitlines()
    assert [json.loads(line) for line in listed] == [vars(draft) for draft in generate(HOTEL, 20, 7)]
    assert list(generate(HOTEL, 20, 7)) != list(generate(HOTEL, 20, 8))


def test_read_passages_take_the_place_of_scenarios(station):
    edit_toml(station.folder / "scenarios.toml", {"reading": {"per_speaker": 2}})
    model = load_task_model(station.folder)
    read = Counter(draft.text for draft in generate(model, 40, 0) if draft.task == "read")
    assert read == dict.fromkeys(model.reading.passages.values(), 2)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            'like = "date"',
            'like = "dtae"',
            'slots.new_date is like "dtae", which is no slot above it. Did you mean date?',
        ),
        (
            '"facility clock?"',
            '"facility clok?"',
            'opening-hours: there is no icon "clok". Did you mean clock?',
        ),
        ('"facility clock?"', '"facility Quando?"', '"Quando?" on the card is no slot, icon or short sign'),
        ('"dumbbell"', '"dumbell"', 'slots.facility: there is no icon "dumbell"'),
        ("apre {facility}", "apre", "shows facility on its card, but its text has no {facility}"),
        ("apre {facility}", "apre {facility} {date}", "has {date} in its text, but not on its card"),
        ('only.service = ["table"]', 'only.service = ["tabel"]', "limits service to 'tabel'"),
        ('["22:00", "23:45"]', '["22:00"]', "must limit hour as [lowest, highest]"),
        ('["22:00", "23:45"]', '["23:00", "22:00"]', "noise has limits that leave hour no value"),
        ("range = [101, 439]", "range = [1, 999999999999]", "at most 10,000 values"),
        ("per_speaker = 0", "per_speaker = 9", "reading.per_speaker is more than"),
        ("[tasks.cancel]", "[tasks.cancel]\ncolor = 1", 'unknown key "color". Did you mean colour?'),
    ],
)
def test_a_fault_in_the_task_model_is_named(station, old, new, fault):
    path = station.folder / "scenarios.toml"
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    (found,) = sheets.check(station.study)
    assert found.startswith("scenarios.toml: ")
    assert fault in found


def test_a_study_needs_no_task_model_until_it_is_asked_for_scenarios(station):
    (station.folder / "scenarios.toml").unlink()
    assert sheets.check(station.study) == []
    with pytest.raises(WozlineError, match="has no scenarios"):
        load_task_model(station.folder)
