import socket

from tests.rig.station import wozline


def findings(station):
    done = wozline("doctor", station.folder)
    assert "Traceback" not in done.stderr
    return done.returncode, {line.split()[1]: line for line in done.stdout.splitlines() if line[0] != " "}


def test_a_sound_station_that_is_not_running_is_tried_part_by_part(station):
    station.configure(alarms={"free_gigabytes": 0.1})
    status, parts = findings(station)
    assert status == 0, parts
    assert "can take calls" in parts["line"]
    assert "hears a prompt" in parts["recognition"]
    assert wozline("health", station.folder, "client").returncode == 1


def test_each_fault_comes_with_its_mend(station):
    (station.folder / "empty").mkdir()
    station.configure(
        alarms={"free_gigabytes": 10**9},
        recognition={"model": "empty"},
        voices={"it": {"command": ["no-such-voice"]}},
    )
    station.study.data.mkdir(mode=0o700)
    (station.study.data / "corpus.sqlite").write_bytes(b"not a database" * 100)
    with socket.create_server(("127.0.0.1", station.study.sip.port)):
        status, parts = findings(station)
    assert status == 1
    for part, mend in {
        "disk": "enlarge the disk",
        "database": "not a database",
        "line": "choose another host or port",
        "recognition": "no config.json",
        "voice": "Install it",
    }.items():
        assert parts[part].startswith("FAULT")
        assert mend in parts[part]
