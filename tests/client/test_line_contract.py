"""What the station relies on, held by each of the five lines against a real peer."""

import numpy as np
import pytest

from tests.rig.speech import silence, spoken
from tests.rig.station import until
from tests.rig.switchboard import PJSUA2, Switchboard, audible, every_line
from wozline.audio import g711
from wozline.audio.g711 import RATE


@pytest.fixture(scope="module", params=["baresip", PJSUA2, "browser", "audiosocket", "twilio"])
def line(request):
    return request.param


@pytest.fixture(scope="module")
def opened(line, tmp_path_factory):
    settings = every_line(stack="pjsua2" if line == "pjsua2" else "baresip")
    with Switchboard(tmp_path_factory.mktemp(line), **settings) as switchboard:
        yield switchboard


@pytest.fixture
def switchboard(opened):
    yield opened
    opened.busy = False
    opened.end_calls()


def test_audio_passes_both_ways_unchanged(switchboard, line):
    caller, call = switchboard.call(line)
    said, played = spoken("digits/7")[: RATE // 2], spoken("digits/4")[: RATE // 2]
    call.send(played)
    caller.say(silence(0.2) + said)
    until(lambda: len(audible(call.audio)) >= len(audible(said)))
    until(lambda: len(audible(caller.heard)) >= len(audible(played)))
    assert (audible(call.audio), audible(caller.heard)) == (audible(said), audible(played))


def test_each_press_counts_once(switchboard, line):
    caller, call = switchboard.call(line)
    caller.press("11*#")
    until(lambda: "#" in call.keys)
    caller.hang_up()
    assert call.over.wait(30)
    assert call.keys == list("11*#")


def test_what_is_cleared_is_not_heard_and_what_follows_is(switchboard, line):
    caller, call = switchboard.call(line)
    call.send(b"\x20" * RATE)
    until(lambda: b"\x20" in caller.heard)
    call.clear()
    call.send(b"\x30" * 800)
    until(lambda: caller.heard.count(b"\x30") == 800)
    assert caller.heard.count(b"\x20") < RATE * 0.9
    assert audible(caller.heard).endswith(b"\x30" * 800)


def test_a_refused_caller_gets_a_busy_signal(switchboard, line):
    switchboard.busy = True
    caller = switchboard.peer(line)
    status = caller.dial()
    if line == "audiosocket":
        assert caller.hung_up.wait(30)
        halves = g711.decode(bytes(caller.heard)).reshape(-1, RATE // 2)
        assert [np.abs(np.fft.rfft(half)).argmax() * 2 for half in halves] == pytest.approx(
            [425, 0] * 3, abs=2
        )
    else:
        assert status == 486
    assert switchboard.answered.empty()


def test_the_station_hangs_up(switchboard, line):
    caller, call = switchboard.call(line)
    call.hang_up()
    assert caller.hung_up.wait(30) and call.over.wait(30)


def test_the_caller_hangs_up_and_using_the_line_afterwards_is_harmless(switchboard, line):
    caller, call = switchboard.call(line)
    caller.hang_up()
    assert call.over.wait(30)
    call.connection.send(silence(0.1))
    call.connection.clear()
    call.hang_up()
    assert call.connection.receive() == b""
