import numpy as np
import pytest

from tests.rig.speech import SOUNDS, mixed, scaled, silence, spoken
from wozline.audio.keypad import Keypad, tone


def keys_in(ulaw):
    keypad = Keypad()
    return "".join(
        key for at in range(0, len(ulaw), 160) for key in keypad.presses([], ulaw[at : at + 160], at / 8000)
    )


@pytest.mark.parametrize("seconds", [0.045, 0.1, 1.5])
def test_every_key_counts_once_however_long_it_is_held(seconds):
    keys = "0123456789*#11"
    assert keys_in(b"".join(tone(key, seconds) + silence(0.055) for key in keys)) == keys


def test_quiet_tones_are_found_in_noise():
    tones = scaled(b"".join(tone(key, 0.08) + silence(0.08) for key in "159#"), -20)
    assert keys_in(mixed(tones, np.random.default_rng(0).normal(0, 100, len(tones)))) == "159#"


def test_a_dropout_inside_a_tone_is_not_a_second_press():
    assert keys_in(tone("5", 0.1) + silence(0.01) + tone("5", 0.1)) == "5"


def test_speech_presses_no_key():
    assert keys_in(b"".join(spoken(path.stem) for path in sorted(SOUNDS.glob("vm-*.wav")))) == ""


def test_a_press_both_signalled_and_audible_counts_once_and_two_count_twice():
    keypad = Keypad()
    pressed = []
    for at in (0, 0.3):
        pressed += keypad.presses(["1"], b"", at) + keypad.presses(
            [], tone("1", 0.1) + silence(0.1), at + 0.1
        )
    assert pressed == ["1", "1"]
