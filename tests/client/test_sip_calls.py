"""Real SIP calls to a client that has no server and no console."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from tests.rig.caller import PCMA, PCMU
from tests.rig.ports import free_port
from tests.rig.speech import CONFERENCE, PASSWORD, one_zero, silence, spoken
from tests.rig.station import Station, edit_toml, until
from tests.rig.switchboard import audible
from wozline.audio import g711
from wozline.audio.g711 import RATE
from wozline.audio.keypad import tone
from wozline.prompts.catalogue import load_catalogue


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("study"), mode="auto") as station:
        station.start("client")
        yield station


def test_nothing_is_kept_from_before_consent_and_all_after_it_is_bit_exact(client):
    call = client.dial()
    call.say(spoken(PASSWORD[0]))
    call.consent()
    call.say(silence(0.3) + spoken(CONFERENCE[0]) + silence(0.3))
    call.hang_up()
    stored = client.stored(call.id)
    assert audible(call.track("caller")) == audible(spoken(CONFERENCE[0]))
    assert len(stored["turns"]) == 1
    info = soundfile.info(stored["caller_track"])
    assert (info.samplerate, info.channels, info.subtype) == (RATE, 1, "ULAW")
    assert info.frames == soundfile.info(stored["station_track"]).frames == len(call.track("caller"))


def test_a_caller_who_declines_leaves_only_silence(client):
    call = client.dial()
    call.press("2")
    call.say(spoken(PASSWORD[0]) * 3)
    stored = client.stored(call.id)
    assert (stored["status"], stored["turns"], audible(call.track("caller"))) == ("no-consent", [], b"")


@pytest.mark.parametrize("codec", [PCMU, PCMA])
def test_both_laws_are_recorded_the_right_way_up(client, codec):
    call = client.dial(codec=codec, user="0039anyone")
    call.consent()
    call.say(silence(0.3) + tone("5", 0.5) + silence(0.3))
    call.hang_up()
    client.stored(call.id)
    sent, kept = (g711.decode(ulaw).astype(float) for ulaw in (tone("5", 0.1), call.track("caller")))
    onset = np.flatnonzero(np.abs(kept) > 1000)[0] - 1
    assert np.corrcoef(sent, kept[onset : onset + len(sent)])[0, 1] > 0.99


def test_a_press_counts_once_however_it_is_sent(client):
    call = client.dial()
    call.press_by_info("1")
    call.wait_for("consented")
    call.press("33")
    call.press("44", marker=False)
    call.press("566", shared_timestamp=True)
    call.say((tone("7", 0.12) + silence(0.12)) * 2 + silence(0.5))
    call.say(tone("8", 0.2) + silence(0.5), wait=False)
    call.press_by_info("8")
    call.say(silence(0.2))
    call.hang_up()
    client.stored(call.id)
    assert "".join(entry.key for entry in call.entries("key")) == "13344566778"


def test_tracks_stay_on_one_clock_through_loss_jitter_and_a_gap(client):
    call = client.dial()
    call.consent()
    call.loss, call.jitter = 0.03, 0.06
    call.say(spoken(CONFERENCE[0]) + spoken(PASSWORD[0]))
    call.muted = True
    call.say(silence(2))
    call.muted = False
    call.say(silence(1))
    marked = time.monotonic() - call.answered_at
    call.say(tone("9", 0.3) + silence(0.7))
    call.hang_up()
    client.stored(call.id)
    caller, station = call.track("caller"), call.track("station")
    assert len(caller) == len(station)
    assert len(caller) / RATE == pytest.approx(call.ended_at - call.answered_at, abs=0.1)
    tail = round((marked - 0.8) * RATE)
    onset = (tail + np.flatnonzero(np.abs(g711.decode(caller[tail:])) > 1000)[0]) / RATE
    assert onset == pytest.approx(marked + 0.1, abs=0.2)  # the line itself delays it by about 0.1 s
    accepted = call.entries("prompt")[2]
    prompt = load_catalogue(client.folder).audio[accepted.prompt]
    assert station.index(prompt[:RATE]) / RATE == pytest.approx(accepted.at, abs=0.02)


def test_the_echo_of_a_prompt_is_neither_barge_in_nor_a_turn_but_the_caller_is_both(client):
    call = client.dial()
    call.echo = -15, 0.2
    call.consent()
    call.wait_until_prompted("request")
    call.say(silence(1.5))
    assert audible(call.track("caller"))
    assert (call.entries("prompt-ended")[-1].cut, call.entries("turn-started")) == (False, [])
    call.say(spoken("vm-goodbye"))
    call.wait_for("prompt", 3)
    call.say(spoken(CONFERENCE[0]))
    call.hang_up()
    assert len(client.stored(call.id)["turns"]) == 2
    assert call.entries("prompt-ended")[2].cut


def test_a_turn_ends_when_packets_stop_and_the_silence_raises_an_alarm(client):
    call = client.dial()
    call.consent()
    call.say(spoken(CONFERENCE[0])[: 2 * RATE])
    call.muted = True
    assert call.wait_for("prompt", 3).answers == 1
    assert call.wait_for("alarm").raised
    call.muted = False
    assert not call.wait_for("alarm", 2).raised
    call.hang_up()


def test_audio_goes_back_to_where_the_callers_comes_from(client):
    call = client.dial(announced_port=free_port())
    until(lambda: audible(call.heard))
    call.hang_up()


def test_callers_at_once_each_get_their_own_recording(client):
    def converse(digit):
        call = client.dial()
        call.consent()
        call.say(silence(0.3) + spoken(f"digits/{digit}") + silence(0.5))
        call.hang_up()
        client.stored(call.id)
        return audible(call.track("caller"))

    with ThreadPoolExecutor(9) as pool:
        assert list(pool.map(converse, range(1, 10))) == [
            audible(spoken(f"digits/{n}")) for n in range(1, 10)
        ]


def test_no_phone_number_is_kept_and_only_the_owner_can_read_the_data(client):
    call = client.dial()
    call.hang_up()
    client.stored(call.id)
    paths = [client.folder, *client.folder.rglob("*")]
    assert [path for path in paths if path.exists() and path.stat().st_mode & 0o077] == []
    assert not any(b"390655501234" in path.read_bytes() for path in paths if path.is_file())
    assert "390655501234" not in "".join(client.output)


def test_a_long_prompt_changed_while_running_plays_whole_in_its_time_before_the_hang_up(station):
    station.start("client")
    sweep = 0.3 * np.sin(2 * np.pi * (300 + 50 * np.arange(441000) / 44100) * np.arange(441000) / 44100)
    soundfile.write(station.folder / "long.wav", np.stack([sweep, sweep], axis=1), 44100, "PCM_24")
    edit_toml(station.folder / "prompts.toml", {"prompts": {"declined": {"audio": "long.wav"}}})
    call = station.dial()
    call.press("2")
    assert call.hung_up.wait(30)
    prompt = one_zero(load_catalogue(station.folder).audio["declined"])
    assert len(prompt) == 10 * RATE
    assert prompt in one_zero(call.heard)
    assert call.wait_for("prompt-ended", 2).at - call.entries("prompt")[1].at == pytest.approx(10, abs=0.3)


def test_limits_and_strangers(station):
    station.configure(calls={"max_calls": 1, "max_seconds": 2}, sip={"allow": ["127.0.0.1"]})
    station.start("client")
    assert station.caller(host="127.0.0.2").dial() == 403
    call = station.dial()
    assert station.caller().dial() == 486
    assert call.hung_up.wait(30)
    assert (station.stored(call.id)["ending"], call.prompts()[-1]) == ("time-limit", "time-up")
    assert station.caller().dial() == 200


def test_a_client_that_is_told_to_stop_lets_its_call_finish(station):
    process = station.start("client")
    call = station.dial()
    call.consent()
    process.send_signal(signal.SIGTERM)
    until(lambda: "waiting for 1 call" in "".join(station.output))
    assert station.caller().dial() == 486
    call.say(spoken(CONFERENCE[0]))
    call.hang_up()
    assert process.wait(30) == 0
    assert [(stored["status"], len(stored["turns"])) for stored in station.calls()] == [("completed", 1)]


def test_a_second_client_leaves_the_first_ones_call_alone(station):
    station.start("client")
    call = station.dial()
    call.consent()
    station.start("client", f"--sip-port={free_port()}", f"--phone-port={free_port()}")
    call.say(silence(1))
    assert [stored["status"] for stored in station.calls()] == ["live"]
    call.hang_up()
    assert station.stored(call.id)["status"] == "completed"
