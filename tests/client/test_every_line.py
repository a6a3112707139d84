"""A whole call to a real client by pjsua2, AudioSocket and Twilio."""

import shutil

import pytest

from tests.rig.carriers import NUMBER
from tests.rig.speech import silence, spoken
from tests.rig.station import Station, until, wozline
from tests.rig.switchboard import NEEDS_PJSUA2, SECRETS, audible, every_line, peer_of
from wozline.audio.files import HEADER_SIZE
from wozline.corpus.files import CallFiles


def converse(station, line):
    caller, speech = peer_of(line, station.study), spoken("vm-goodbye")
    before = set(station.study.data.glob("calls/*"))
    assert caller.dial() == 200
    until(lambda: audible(caller.heard))
    (folder,) = set(station.study.data.glob("calls/*")) - before
    files = CallFiles(station.study.data, folder.name)
    caller.press("1")
    until(lambda: any(entry.kind == "consented" for entry in files.entries()))
    caller.say(silence(0.3) + speech + silence(0.6))
    caller.hang_up()
    stored = station.stored(files.call)
    caller.close()
    assert (stored["line"], stored["status"], len(stored["turns"])) == (line, "completed", 1)
    assert audible(files.track("caller").read_bytes()[HEADER_SIZE:]) == audible(speech)
    kept = b"".join(path.read_bytes() for path in station.study.data.rglob("*") if path.is_file())
    assert NUMBER[1:].encode() not in kept + "".join(station.output).encode()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("study"), mode="auto", **every_line()) as station:
        station.start("client", env=SECRETS)
        yield station


@pytest.mark.parametrize("line", ["audiosocket", "twilio"])
def test_a_carriers_call_is_stored_with_its_turn_and_without_its_number(client, line):
    converse(client, line)


def test_a_call_that_could_not_be_recorded_gets_a_busy_signal_on_every_line(client):
    calls = client.study.data / "calls"
    shutil.rmtree(calls, ignore_errors=True)
    calls.touch()
    asterisk, *others = (peer_of(line, client.study) for line in ("audiosocket", "sip", "browser", "twilio"))
    asterisk.dial()
    assert [caller.dial() for caller in others] == [486] * 3
    assert asterisk.hung_up.wait(30) and len(audible(asterisk.heard)) > 10000
    calls.unlink()
    for caller in (asterisk, *others):
        caller.close()


@NEEDS_PJSUA2
def test_a_pjsua2_call_is_stored_with_its_turn_and_the_client_stops_cleanly(station):
    station.configure(mode="auto", sip={"stack": "pjsua2"})
    process = station.start("client")
    converse(station, "sip")
    process.terminate()
    assert process.wait(30) == 0


def test_an_old_pjsip_will_not_listen_off_loopback(station):
    pytest.importorskip("pjsua2._version", reason="it takes the pjsua2-python wheel, which holds PJSIP 2.15")
    station.configure(sip={"stack": "pjsua2", "host": "0.0.0.0", "allow": ["127.0.0.1"]})
    done = wozline("client", station.folder)
    assert done.returncode == 1
    assert "remote vulnerabilities" in done.stderr and "Traceback" not in done.stderr
