from types import SimpleNamespace

from wozline.audio.g711 import RATE
from wozline.client.player import Player


def test_line_has_enough_to_ride_out_a_stall_and_never_two_seconds():
    prompt, queued = bytes(range(200)) * 400, bytearray()
    player = Player(SimpleNamespace(send=queued.extend))
    player.play(prompt, 0, 0)
    for elapsed in range(0, len(prompt), 137):
        player.feed(elapsed)
        assert min(len(prompt), elapsed + 1.5 * RATE) <= len(queued) < elapsed + 2 * RATE
        assert not player.finishes(elapsed)
    assert queued == prompt
    assert player.finishes(len(prompt) + RATE) and not player.finishes(len(prompt) + RATE)
