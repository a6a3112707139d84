import random

from hypothesis import given
from hypothesis import strategies as st

from wozline.audio.alignment import Aligner
from wozline.audio.g711 import RATE, SILENCE
from wozline.client.lines.browser import BrowserConnection
from wozline.client.lines.line import Connection

TICK = 160
LOUD = b"\x10"


def track_of(arrivals, ticks, line=Connection):
    """`arrivals` maps a tick to the audio that comes in during it."""
    aligner = Aligner(round(line.patience * RATE))
    track = b"".join(aligner.push(arrivals.get(tick, b""), tick * TICK) for tick in range(1, ticks + 1))
    return track + aligner.finish(ticks * TICK)


def steady(first, last, sample=LOUD):
    return dict.fromkeys(range(first, last + 1), sample * TICK)


def test_audio_on_time_is_unchanged():
    assert track_of(steady(1, 100), 100) == LOUD * 100 * TICK


def test_a_gap_becomes_silence_in_its_place():
    track = track_of(steady(1, 50) | steady(151, 200), 200)
    assert track == LOUD * RATE + SILENCE * 2 * RATE + LOUD * RATE


def test_speech_that_merely_came_late_is_not_torn():
    arrivals = steady(1, 50) | {63: LOUD * 6 * TICK, 64: LOUD * 8 * TICK} | steady(65, 100)
    assert track_of(arrivals, 100) == LOUD * 100 * TICK


def test_a_browsers_speech_survives_a_long_stall_and_a_slow_recovery():
    backlog = dict.fromkeys(range(131, 151), LOUD * 5 * TICK)
    arrivals = steady(1, 50) | backlog | steady(151, 200)
    assert track_of(arrivals, 200, BrowserConnection) == LOUD * 200 * TICK


def test_what_a_browser_never_sent_becomes_silence_in_its_place():
    track = track_of(steady(1, 50) | steady(101, 200), 200, BrowserConnection)
    assert track == LOUD * RATE + SILENCE * RATE + LOUD * 2 * RATE


def test_lost_packets_are_made_up_for_in_the_next_pause():
    speech = {tick: audio for tick, audio in steady(1, 100).items() if tick % 20}
    track = track_of(speech | steady(101, 150, b"\xfe") | steady(151, 160, b"\x20"), 160)
    assert track.startswith(LOUD * 95 * TICK)
    assert track.index(b"\x20") == 150 * TICK


@given(st.integers(), st.floats(0, 0.5), st.integers(0, 40), st.sampled_from([2400, 16000]))
def test_any_line_loses_no_audio_that_came_and_ends_on_the_clock(seed, loss, stall, patience):
    chance = random.Random(seed)
    arrivals, sent, blocked_until = {}, b"", 0
    for tick in range(1, 300):
        if chance.random() < 0.02:
            blocked_until = tick + stall
        if chance.random() >= loss:
            packet = bytes([tick % 100]) * TICK
            at = max(tick, blocked_until)
            arrivals[at], sent = arrivals.get(at, b"") + packet, sent + packet
    aligner = Aligner(patience)
    track = b"".join(aligner.push(arrivals.get(tick, b""), tick * TICK) for tick in range(1, 401))
    track += aligner.finish(400 * TICK)
    assert track.replace(SILENCE, b"") == sent
    assert len(track) == 400 * TICK + aligner.lead
