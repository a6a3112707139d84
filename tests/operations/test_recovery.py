"""Nothing is lost when a role dies, or is not there."""

import os
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
import soundfile

from tests.rig.api import Api
from tests.rig.speech import CONFERENCE, PASSWORD, one_zero, silence, spoken, words
from tests.rig.station import role_of, until
from wozline.audio.g711 import RATE


def test_after_everything_is_killed_mid_turn_the_call_is_kept_and_its_turns_are_recognised(station):
    station.start("client")
    call = station.dial()
    call.consent()
    call.say(silence(0.3) + spoken(CONFERENCE[0]))
    assert call.wait_for("prompt", 3).prompt == "accept"  # with no server, and no wait for one
    call.say(spoken(PASSWORD[0]))
    station.kill()
    lasted = time.monotonic() - call.answered_at

    station.start()
    stored = station.stored(call.id, recognised=True, seconds=120)
    assert stored["status"] == "interrupted"
    assert soundfile.info(stored["caller_track"]).duration == soundfile.info(stored["station_track"]).duration
    assert soundfile.info(stored["caller_track"]).duration > lasted - 1
    assert one_zero(spoken(PASSWORD[0])[:-RATE]) in one_zero(call.track("caller"))
    first, cut = (words(turn["recognised"]) for turn in stored["turns"])
    assert CONFERENCE[1] <= first
    assert PASSWORD[1] <= cut


def test_each_role_is_killed_under_a_call_and_comes_back_with_nothing_lost(station):
    station.configure(calls={"recognition_seconds": 5})
    serve = station.start()
    wizard = Api(station.study, "anna")
    call = station.dial()
    call.consent()
    server = role_of(serve, "server")
    server.suspend()
    call.say(silence(0.3) + spoken(CONFERENCE[0]))
    call.wait_for("prompt", 4)
    assert call.prompts()[2:4] == ["hold", "accept"]
    assert correct(wizard, call, "Parole salvate").status == 200

    role_of(serve, "console").kill()
    server.kill()
    call.say(spoken(PASSWORD[0]))
    role_of(serve, "client").kill()
    lasted = time.monotonic() - call.answered_at
    stored = station.stored(call.id, recognised=True, seconds=120)
    assert stored["status"] == "interrupted"
    assert soundfile.info(stored["caller_track"]).duration > lasted - 1
    assert CONFERENCE[1] <= words(until(lambda: station.stored(call.id)["turns"][0]["recognised"], 120))
    assert stored["turns"][0]["transcript"] == "Parole salvate"
    station.dial().hang_up()

    roles = psutil.Process(serve.pid).children()
    assert len(roles) == 3
    os.kill(serve.pid, signal.SIGKILL)
    until(lambda: all(not role.is_running() or role.status() == psutil.STATUS_ZOMBIE for role in roles), 60)


def correct(wizard, call, text):
    return wizard("POST", f"/api/calls/{call.id}/turns/1/texts", {"it": {"text": text, "seen": 0}})


def speak_a_turn(station):
    call = station.dial()
    call.consent()
    call.say(silence(0.3) + spoken(PASSWORD[0]))
    call.wait_for("turn-ended")
    return call


def test_calls_go_on_while_sqlite_is_locked_and_an_edit_waits_for_it(station):
    station.start("client")
    station.start("console")
    wizard = Api(station.study, "anna")
    first = speak_a_turn(station)
    with (
        closing(sqlite3.connect(station.study.data / "corpus.sqlite", isolation_level=None)) as holder,
        ThreadPoolExecutor() as pool,
    ):
        holder.execute("BEGIN EXCLUSIVE")
        saving = pool.submit(correct, wizard, first, "Parole salvate")
        second = speak_a_turn(station)
        second.hang_up()
        assert one_zero(spoken(PASSWORD[0])) in one_zero(second.track("caller"))
        holder.execute("ROLLBACK")
    # Past its patience the console says that nothing was saved, and the wizard saves again.
    assert saving.result().status == 200 or correct(wizard, first, "Parole salvate").status == 200
    first.hang_up()
    assert station.stored(first.id)["turns"][0]["transcript"] == "Parole salvate"
    assert len(station.stored(second.id)["turns"]) == 1


@pytest.fixture
def small_disk(station):
    station.study.data.mkdir(mode=0o700)
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", station.study.data]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root may mount a small disk")
    yield station.study.data
    station.kill()
    subprocess.run(["umount", "--lazy", station.study.data], check=True)


def test_a_full_disk_refuses_new_calls_and_the_call_under_way_loses_nothing(station, small_disk):
    station.start("client")
    call = station.dial()
    call.consent()
    with (small_disk / "ballast").open("wb", buffering=0) as ballast:
        ballast.write(bytes(30 << 20))
        assert station.caller().dial() in (486, 503)  # There is room yet, but not for two calls to their end.
        with pytest.raises(OSError, match="No space"):
            for _ in range(20_000):
                ballast.write(bytes(4096))
    call.say(silence(0.3) + spoken(PASSWORD[0]) + silence(1.2))
    call.hang_up()
    assert station.caller().dial() in (486, 503)
    assert one_zero(spoken(PASSWORD[0])) not in one_zero(call.track("caller"))

    (small_disk / "ballast").unlink()
    assert len(station.stored(call.id)["turns"]) == 1
    assert one_zero(spoken(PASSWORD[0])) in one_zero(call.track("caller"))
    assert len(station.calls()) == 1
    station.dial().hang_up()
