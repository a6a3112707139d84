import random
import struct

from hypothesis import given
from hypothesis import strategies as st

from wozline.audio.g711 import SILENCE
from wozline.client.lines.rtp import RtpReceiver


def audio(number, source=1):
    header = struct.pack(
        "!BBHII", 0x80, 0, (65530 + number) % 2**16, (2**32 - 800 + 160 * number) % 2**32, source
    )
    return header + bytes([number]) * 160


def press(key, first, timestamp):
    payloads = [struct.pack("!BBH", key, 0x80 * (step >= 4), 160 * min(step, 4)) for step in range(7)]
    return [
        struct.pack("!BBHII", 0x80, 101, first + n, timestamp, 2) + payload
        for n, payload in enumerate(payloads)
    ]


def received(arrivals):
    """`arrivals` are pairs of time and datagram."""
    receiver, track, keys = RtpReceiver(), b"", []
    for now, datagram in [*sorted(arrivals), (1000, b"")]:
        receiver.push(datagram, now)
        ulaw, pressed = receiver.pull(now)
        track, keys = track + ulaw, keys + pressed
    return track, "".join(keys)


@given(st.integers(), st.sets(st.integers(1, 58), max_size=6))
def test_shuffled_doubled_and_lost_packets_each_end_up_in_their_place(seed, lost):
    chance = random.Random(seed)
    sent = [n for n in range(1, 60) if n not in lost]
    arrivals = [(0, audio(0))] + [(0.02 * n + chance.uniform(0, 0.06), audio(n)) for n in sent + sent[::7]]
    assert received(arrivals)[0] == b"".join(
        SILENCE * 160 if n in lost else bytes([n]) * 160 for n in range(60)
    )


@given(st.integers(), st.sets(st.integers(1, 13), max_size=3))
def test_two_presses_of_a_key_survive_loss_and_shuffling(seed, lost):
    chance = random.Random(seed)
    packets = enumerate(press(1, 0, 0) + press(1, 7, 1600))
    arrivals = [
        (0.02 * n + chance.uniform(0, 0.06) * bool(n), packet) for n, packet in packets if n not in lost
    ]
    assert received(arrivals)[1] == "11"


def test_a_sender_that_starts_again_is_followed():
    replayed = [(start + 0.02 * n, packet) for start in (0, 0.4) for n, packet in enumerate(press(11, 0, 0))]
    assert received(replayed)[1] == "##"
    assert received([(0, audio(50)), (0.02, audio(1, source=9))])[0] == bytes([50]) * 160 + bytes([1]) * 160


@given(st.lists(st.binary(max_size=30).map(lambda tail: b"\xb1" + tail), max_size=20))
def test_rubbish_is_survived_and_the_stream_goes_on(rubbish):
    arrivals = [(0, datagram) for datagram in rubbish] + [(5, audio(7))]
    assert received(arrivals)[0].endswith(bytes([7]) * 160)
