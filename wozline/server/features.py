"""Whisper's log-mel features, straight from 8 kHz audio.

Whisper analyses 25 ms of 16 kHz audio every 10 ms. The same times at 8 kHz give the same
frequency bins up to 4 kHz, and a telephone carries nothing above, so nothing is resampled.
"""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wozline.audio.g711 import RATE, Samples

HOP = RATE // 100
_WINDOW = RATE // 40
# Doubled, since half as many samples go into each bin as at 16 kHz.
_TAPER = (2 * np.hanning(_WINDOW + 1)[:-1] / 32768).astype(np.float32)

Floats = NDArray[np.float32]


@functools.cache
def _filters(bands: int) -> Floats:
    """Slaney's mel scale up to 8 kHz: linear for 15 mels, to 1 kHz, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, bands + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    bins = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    triangles = sliding_window_view(corners, 3)
    return np.array([np.interp(bins, at, (0, 2 / (at[2] - at[0]), 0)) for at in triangles], np.float32)


def log_mel(samples: Samples, frames: int, bands: int) -> Floats:
    """`bands` rows of `frames` values: the audio, then silence."""
    padded = np.zeros(frames * HOP + _WINDOW, np.float32)
    padded[_WINDOW // 2 :][: len(samples)] = samples
    spectra = np.fft.rfft(sliding_window_view(padded, _WINDOW)[::HOP][:frames] * _TAPER)
    # einsum, because a matrix product would wake the BLAS library's own threads.
    energy = np.einsum("bf,tf->bt", _filters(bands), spectra.real**2 + spectra.imag**2)
    level = np.log10(np.maximum(energy, 1e-10))
    return np.ascontiguousarray((np.maximum(level, level.max() - 8) + 4) / 4, np.float32)
