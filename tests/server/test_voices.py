import sys

import numpy as np
import pytest
from pydantic import ValidationError

from tests.rig.speech import words
from wozline.audio import g711
from wozline.config.voices import VoiceSettings
from wozline.errors import WozlineError
from wozline.server.voices import Voices


def speak(folder, text, language="en", **voice):
    return Voices(VoiceSettings({language: voice} if voice else {}), folder).speak(text, language)


def test_espeak_speaks_with_nothing_set_up(tmp_path):
    samples = g711.decode(speak(tmp_path, "La sua camera è pronta.", "it"))
    assert 1 < len(samples) / g711.RATE < 3
    assert 20000 < np.abs(samples).max() < 26000


def test_text_that_looks_like_an_option_is_spoken(tmp_path):
    assert len(speak(tmp_path, "-w stolen.wav hello")) > g711.RATE
    assert not list(tmp_path.iterdir())


def test_piper_voice_is_fetched_by_name_and_understood(tmp_path, recogniser):
    ulaw = speak(tmp_path, "Breakfast is served in the garden.", piper="en_US-ljspeech-medium")
    text = recogniser.whisper.text(recogniser.hear(g711.decode(ulaw), "en").reading.tokens)
    assert {"breakfast", "garden"} <= words(text)


def test_command_gets_the_text_on_its_input_and_never_through_a_shell(tmp_path):
    (tmp_path / "speak").write_text("#!/bin/sh\ntee heard.txt | espeak-ng --stdin --stdout\n")
    (tmp_path / "speak").chmod(0o700)
    text = "Caffè; $(touch planted) `touch planted`"
    assert speak(tmp_path, text, command=["./speak"])
    assert (tmp_path / "heard.txt").read_text("utf-8") == text
    assert not (tmp_path / "planted").exists()


@pytest.mark.parametrize(
    ("voice", "cause"),
    [
        ({"command": ["./absent"]}, "./absent cannot be run"),
        ({"command": [sys.executable, "-c", "exit('no licence')"]}, "status 1: no licence"),
        ({"command": ["echo", "words"]}, "no usable audio"),
        ({"espeak": "qqq"}, "espeak-ng failed"),
        ({"piper": "."}, "needs an .onnx file"),
        ({"piper": "lucia"}, "is no folder"),
    ],
)
def test_broken_voice_is_named(tmp_path, voice, cause):
    with pytest.raises(WozlineError, match=cause):
        speak(tmp_path, "Hello", **voice)


def test_damaged_piper_voice_is_named(tmp_path):
    for name in ("voice.onnx", "voice.onnx.json"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(WozlineError, match="cannot be loaded"):
        speak(tmp_path, "Hello", piper=".")


def test_text_without_words_is_refused(tmp_path):
    with pytest.raises(WozlineError, match="no words"):
        speak(tmp_path, " ... ")


@pytest.mark.parametrize("voice", [{}, {"espeak": "it", "piper": "voices/it"}])
def test_voice_is_of_one_kind(voice):
    with pytest.raises(ValidationError, match="exactly one"):
        VoiceSettings({"it": voice})
