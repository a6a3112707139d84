import numpy as np

from tests.rig.speech import PASSWORD, spoken
from wozline.audio import g711
from wozline.server.window import window_for


def test_noise_widens_the_window_even_where_packets_were_lost():
    speech = g711.decode(spoken(PASSWORD[0]))
    noise = np.random.default_rng(0).normal(0, speech.std() / 4, len(speech))
    noisy = (speech + noise).astype(np.int16)
    noisy[4000:8000] = 0
    assert window_for(speech) < len(speech) / g711.RATE + 1
    assert window_for(noisy) >= 8
    assert window_for(np.zeros(100, np.int16)) == 2
