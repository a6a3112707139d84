import os

import pytest

from tests.rig.station import edit_toml, wozline
from wozline.dialog.events import Play
from wozline.dialog.repertoire import load_repertoire
from wozline.dialog.requests.wording import Wording
from wozline.errors import WozlineError
from wozline.operations.checking import find_faults
from wozline.operations.simulation.wording import check_callers
from wozline.operations.starters import write_starter


def form(**settings):
    return {"types": {"request": {"forms": {"room": settings}}}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_starter(folder)
    return folder


@pytest.fixture
def change(folder):
    before = {path: path.read_bytes() for path in folder.glob("*.toml")}
    yield lambda file, changes: edit_toml(folder / f"{file}.toml", changes)
    for path, content in before.items():
        if path.read_bytes() != content:
            path.write_bytes(content)


@pytest.mark.parametrize(
    ("file", "changes", "expected"),
    [
        ("requests", form(summary="{room_type} {nihgts}", when=["room_type"]), "Did you mean nights?"),
        ("requests", form(summary="{room_type} [{nights}"), "a bracket without its partner"),
        ("requests", form(when=["service=taxy"]), "Did you mean service=taxi?"),
        ("requests", form(answer="Fatto."), "forms.room.answer must hold {summary}"),
        (
            "requests",
            form(answer="Ecco {summary}."),
            '"Ecco" has no recording. Save one as fragments/ecco.wav',
        ),
        ("requests", form(answer="Ho prenotato {summary}. <bokked>"), "Did you mean booked?"),
        ("requests", {"slots": {"date": {"ask": "wich-day"}}}, 'slots.date plays "wich-day"'),
        ("requests", {"slots": {"new_date": {"like": "day"}}}, 'is like "day", which is no slot above it'),
        ("requests", {"slots": {"place": {"choices": {"moon": "il bar"}}}}, "lists no words"),
        ("requests", {"states": {"done": "bye"}}, 'states.done is "bye", which is no state'),
        ("callers", {"requests": {"complaint": {"cold": {"say": ["Il {date}."]}}}}, "not in that scenario"),
        ("callers", {"rewrite": {"x": ["\\1"]}}, 'rewrite of "x" cannot give'),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(folder, change, file, changes, expected):
    change(file, changes)
    with pytest.raises(WozlineError) as raised:
        check_callers(folder, load_repertoire(folder).script)
    (fault,) = str(raised.value).splitlines()
    assert fault.startswith(f"{file}.toml: ")
    assert expected in fault


def test_check_names_the_faults_of_both_files_at_once(folder, change):
    change("requests", form(answer="Ecco {summary}."))
    change("callers", {"replies": {"restate": ["No."]}})
    assert [fault.partition(":")[0] for fault in find_faults(folder)] == ["requests.toml", "callers.toml"]


def test_every_value_can_be_said_from_the_recordings(folder):
    repertoire = load_repertoire(folder)
    forms = repertoire.script.requests.forms
    values = {
        "date": [f"{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 32)],
        "hour": [f"{hour:02}:{minutes:02}" for hour in range(24) for minutes in range(60)],
    }
    for slot in forms.slots.values():
        for value in values.get(slot.kind) or slot.choices or range(slot.range[0], slot.range[1] + 1):
            pieces = Wording(forms).value(slot, value)
            assert pieces and set(pieces) - {","} <= repertoire.fragments.keys()
    room = Play("which-room", pieces=Wording(forms).value(forms.slots["room"], 348))
    assert repertoire.audio(room) == b"".join(repertoire.fragments[part] for part in ("300", "40", "8"))
    assert repertoire.text(room) == "348"


def test_a_new_sentence_is_synthesised_and_a_users_recording_replaces_it(folder, change):
    change("requests", form(answer="Sarà pronta {summary}."))
    assert "fragments/sarà-pronta.wav (missing)\tSarà pronta" in wozline("fragments", folder).stdout
    assert wozline("fragments", folder, "--synthesise").stdout.startswith("Made 1 ")
    assert len(load_repertoire(folder).fragments["Sarà pronta"]) > 4000
    own = folder / "fragments" / "sarà-pronta.ogg"
    own.write_bytes((folder / "audio" / "yes.flac").read_bytes())
    os.utime(own, (2**31, 2**31))
    repertoire = load_repertoire(folder)
    assert repertoire.fragments["Sarà pronta"] == repertoire.catalogue.audio["yes"]
