import numpy as np
import pytest
import soundfile

from wozline.audio import g711
from wozline.errors import WozlineError
from wozline.prompts.catalogue import load_catalogue


def one_prompt(folder, file):
    (folder / "prompts.toml").write_text(f'[prompts.hello]\ntext = "Hello"\naudio = "{file}"\n')
    return g711.decode(load_catalogue(folder).audio["hello"])


@pytest.mark.parametrize(
    ("file", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_U8", 11025, 1),
        ("a.wav", "PCM_24", 48000, 2),
        ("a.wav", "FLOAT", 96000, 6),
        ("a.wav", "ALAW", 8000, 1),
        ("a.flac", "PCM_16", 44100, 2),
        ("a.mp3", "MPEG_LAYER_III", 44100, 2),
        ("a.ogg", "VORBIS", 22050, 1),
        ("a.ogg", "OPUS", 48000, 2),
    ],
)
def test_any_ordinary_file_keeps_its_pitch_length_and_level_and_has_no_pop(
    tmp_path, file, subtype, rate, channels
):
    wave = 0.5 * np.cos(2 * np.pi * 440 * np.arange(2 * rate) / rate)
    soundfile.write(tmp_path / file, np.tile(wave[:, None], channels), rate, subtype)
    samples = one_prompt(tmp_path, file)
    assert len(samples) / g711.RATE == pytest.approx(2, abs=0.06)
    assert np.abs(np.fft.rfft(samples, g711.RATE)).argmax() == 440
    assert g711.power(samples) == pytest.approx(0.125, rel=0.1)
    assert samples[0] == samples[-1] == 0


def test_a_file_that_is_not_audio_is_named(tmp_path):
    (tmp_path / "a.wav").write_text("not audio")
    with pytest.raises(WozlineError, match=r'prompt "hello" cannot be played: .*a\.wav cannot be read'):
        one_prompt(tmp_path, "a.wav")


def test_a_file_that_is_replaced_is_read_again(tmp_path):
    for seconds in (1, 2):
        soundfile.write(tmp_path / "a.wav", np.zeros(seconds * 8000), 8000)
        assert len(one_prompt(tmp_path, "a.wav")) == seconds * 8000
