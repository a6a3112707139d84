"""Nothing is lost when a role dies, or is not there."""

import os
import signal
import time

import psutil
import soundfile

from tests.rig.speech import CONFERENCE, PASSWORD, one_zero, silence, spoken, words
from tests.rig.station import until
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


def test_roles_that_die_are_started_again_and_none_outlives_serve(station):
    station.configure(calls={"recognition_seconds": 5})
    serve = psutil.Process(station.start().pid)

    def role(name):
        return next((child for child in serve.children() if name in child.cmdline()), None)

    call = station.dial()
    call.consent()
    server, console = role("server"), role("console")
    server.suspend()
    console.kill()
    call.say(silence(0.3) + spoken(CONFERENCE[0]))
    call.wait_for("prompt", 4)
    assert call.prompts()[2:4] == ["hold", "accept"]
    server.kill()
    assert CONFERENCE[1] <= words(call.wait_for("heard", seconds=120).hypothesis.text)

    role("client").kill()
    assert station.stored(call.id)["status"] in ("interrupted", "completed")
    station.dial().hang_up()

    roles = serve.children()
    assert len(roles) == 3
    os.kill(serve.pid, signal.SIGKILL)
    until(lambda: all(not role.is_running() or role.status() == psutil.STATUS_ZOMBIE for role in roles), 60)
