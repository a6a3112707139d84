"""How many seconds are encoded for a piece of speech, which decides what it costs."""

import numpy as np

from wozline.audio.g711 import RATE, Samples
from wozline.server.padding import FULL_WINDOW

# The shortest window, and the margin behind the speech. In noise, a tight window makes more errors.
CLEAN = 2.0, 0.75
NOISY = 8.0, 3.0
NOISY_DECIBELS = 18  # between the speech and its quietest moments
_FRAME = RATE // 50


def window_for(samples: Samples) -> float:
    shortest, margin = NOISY if _is_noisy(samples) else CLEAN
    return min(FULL_WINDOW, max(shortest, len(samples) / RATE + margin))


def _is_noisy(samples: Samples) -> bool:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    power = np.square(frames, dtype=np.float32).mean(axis=1)
    power = power[power > 0]  # Lost packets and padding say nothing about the noise.
    return bool(len(power) and power.mean() < np.percentile(power, 3) * 10 ** (NOISY_DECIBELS / 10))
