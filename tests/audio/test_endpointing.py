import numpy as np
import pytest

from tests.rig.speech import CONFERENCE, PASSWORD, mixed, scaled, silence, spoken
from wozline.audio import g711
from wozline.audio.endpointing import Endpointer, Span
from wozline.audio.g711 import RATE
from wozline.audio.keypad import tone
from wozline.config.lines import CallSettings


def turns(caller, station=b"", longest=60):
    endpointer = Endpointer(CallSettings().pause_seconds, longest)
    endpointer.listen()
    caller += silence(2)
    marks = endpointer.feed(caller, station.ljust(len(caller), g711.SILENCE))
    return [mark for mark in marks if isinstance(mark, Span)]


def trimmed(name):
    ulaw = spoken(name)
    loud = np.flatnonzero(np.abs(g711.decode(ulaw)) > 500)
    return ulaw[loud[0] : loud[-1]]


def test_a_word_of_150_ms_makes_a_turn():
    assert len(turns(silence(1) + trimmed("digits/3")[: RATE * 150 // 1000])) == 1


def test_a_turn_keeps_half_a_second_before_its_first_s():
    (turn,) = turns(silence(2) + trimmed("digits/6"))
    assert 1.3 < turn.start / RATE < 1.7


@pytest.mark.parametrize(("pause", "count"), [(0.75, 1), (1.3, 2)])
def test_a_hesitation_stays_inside_its_turn_and_a_longer_pause_ends_it(pause, count):
    assert len(turns(trimmed(CONFERENCE[0]) + silence(pause) + trimmed(PASSWORD[0]))) == count


def test_a_turn_that_is_too_long_is_cut_and_the_rest_is_a_turn_too():
    first, rest = turns(trimmed(CONFERENCE[0]) * 2, longest=4)
    assert (first.too_long, rest.too_long, rest.start) == (True, False, first.end)


def test_hiss_and_keypad_tones_make_no_turn():
    hiss = mixed(np.random.default_rng(0).normal(0, 800, 3 * RATE))
    assert turns(hiss + tone("1", 0.2) + silence(0.2) + tone("9", 1)) == []


@pytest.mark.parametrize(("decibels", "late"), [(-15, 0.2), (-12, 0.05), (-25, 0.6)])
def test_the_echo_of_a_prompt_makes_no_turn(decibels, late):
    prompts = (spoken("demo-congrats")[: 10 * RATE] + silence(2)) * 2
    echo = mixed(scaled(silence(late) + prompts, decibels))
    assert turns(echo)
    assert turns(echo, prompts) == []


@pytest.mark.parametrize(("echo", "voice"), [(-15, 0), (-90, -20)])
def test_a_caller_is_heard_over_a_prompt_and_even_a_quiet_one_on_a_clean_line(echo, voice):
    prompt = spoken("demo-congrats")[: 12 * RATE]
    caller = mixed(scaled(silence(0.2) + prompt, echo), scaled(silence(5) + trimmed(CONFERENCE[0]), voice))
    assert 4.3 < turns(caller, prompt)[0].start / RATE < 5.1
