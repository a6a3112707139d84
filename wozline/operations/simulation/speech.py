"""A simulated caller's synthetic voice, and the noise on their line."""

import functools

import numpy as np

from wozline.audio import g711
from wozline.audio.g711 import RATE, Samples
from wozline.operations.voicing import Voice

_SPEECH_LEVEL = 32768 * 10 ** (-22 / 20)  # RMS


class NoisyVoice:
    def __init__(self, voice: Voice, noise: float | None) -> None:
        """`noise` is white, and that many decibels under the speech."""
        self._voice = voice
        self._noise_level = 0 if noise is None else _SPEECH_LEVEL * 10 ** (-noise / 20)
        self.speak = functools.lru_cache(maxsize=256)(self._speak)

    def on_line(self, speech: Samples | None, seconds: float, chance: np.random.Generator) -> bytes:
        """µ-law that lasts that much longer than the speech: noise does not stop when the caller does."""
        spoken = 0 if speech is None else len(speech)
        sound = chance.standard_normal(spoken + round(seconds * RATE), np.float32) * self._noise_level
        if speech is not None:
            sound[:spoken] += speech
        return g711.encode(sound.clip(-32768, 32767).astype(np.int16))

    def _speak(self, text: str) -> Samples:
        (samples,) = self._voice.speak([text])
        gain = _SPEECH_LEVEL / (32768 * g711.power(samples) ** 0.5)
        levelled: Samples = (samples * gain).clip(-32768, 32767).astype(np.int16)
        return levelled
