"""A fault that the user can mend gets one clear message."""

import re
import socket

import pytest

from tests.rig.speech import SOUNDS
from tests.rig.station import edit_toml, wozline
from wozline.operations.checking import find_faults


def message_of(done):
    assert done.returncode == 1
    # A role that was still starting may have logged its progress.
    (line,) = (line for line in done.stderr.splitlines() if not re.match(r"\d\d:\d\d:\d\d wozline", line))
    return line


def test_the_starter_study_has_no_faults_and_is_never_overwritten(tmp_path):
    assert wozline("init", tmp_path / "new").returncode == 0
    assert wozline("check", tmp_path / "new").returncode == 0
    assert "not an empty folder" in message_of(wozline("init", tmp_path / "new"))


@pytest.mark.parametrize(
    ("file", "change", "expected"),
    [
        (
            "study",
            {"calls": {"pause_second": 1}},
            'calls: unknown key "pause_second". Did you mean pause_seconds?',
        ),
        ("study", {"sip": {"port": "many"}}, "sip.port: Input should be a valid integer"),
        ("study", {"sip": {"host": "0.0.0.0"}}, "nobody could call"),
        ("study", {"format": 99}, "Upgrade wozline"),
        ("study", {"schedule": {"time_zone": "Europe/Roma"}}, "schedule.time_zone"),
        ("study", {"schedule": {"staffed": {"mon": ["9 to 5"]}}}, '"9 to 5" is not a shift'),
        (
            "prompts",
            {"prompts": {"goodbye": {"audio": "audio/godbye.flac"}}},
            '"goodbye" names audio/godbye.flac, which does not exist. Did you mean audio/goodbye.flac?',
        ),
        ("dialog", {"states": {"accept": {"prompt": "acept"}}}, 'plays "acept", which is no recorded prompt'),
        ("dialog", {"states": {"accept": {"next": "nowhere"}}}, 'leads to "nowhere", which is no state'),
        ("dialog", {"states": {"trap": {"prompt": "hold", "next": "trap"}}}, 'state "trap" has no way out'),
        ("dialog", {"start": "request"}, "before the caller has given consent"),
    ],
)
def test_check_names_the_file_and_the_place(station, file, change, expected):
    edit_toml(station.folder / f"{file}.toml", change)
    (fault,) = find_faults(station.folder)
    assert fault.startswith(f"{file}.toml: ")
    assert expected in fault


def test_check_names_the_faults_of_every_file_at_once(station):
    edit_toml(station.folder / "study.toml", {"mode": "manual"})
    edit_toml(station.folder / "dialog.toml", {"time_up": "request"})
    (station.folder / "audio" / "hold.flac").unlink()
    done = wozline("check", station.folder)
    assert done.returncode == 1
    assert all(f"{file}.toml: " in done.stderr for file in ("study", "dialog", "prompts"))


@pytest.mark.parametrize(
    ("role", "kind"),
    [("sip", socket.SOCK_DGRAM), ("console", socket.SOCK_STREAM), ("server", socket.SOCK_STREAM)],
)
def test_a_taken_port_stops_serve(station, role, kind):
    port = getattr(station.study, role).port
    with socket.socket(type=kind) as squatter:
        squatter.bind(("127.0.0.1", port))
        assert f"127.0.0.1:{port}" in message_of(wozline("serve", station.folder))


def test_calling_nobody_says_so(station):
    assert "did not take the call" in message_of(
        wozline("call", station.study.sip.uri, SOUNDS / "digits/1.wav")
    )
    assert "not a SIP address" in message_of(wozline("call", "the hotel", SOUNDS / "digits/1.wav"))
    assert "does not exist" in message_of(wozline("call", station.study.sip.uri, "missing.wav"))
