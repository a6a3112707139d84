"""The station's one audio format: mono µ-law at 8 kHz, a byte a sample."""

import warnings

import numpy as np
from numpy.typing import NDArray

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import audioop  # from Python 3.13 on, this is the audioop-lts package

RATE = 8000
SILENCE = b"\xff"

Samples = NDArray[np.int16]


def encode(samples: Samples) -> bytes:
    return audioop.lin2ulaw(samples.tobytes(), 2)


def decode(ulaw: bytes) -> Samples:
    return np.frombuffer(audioop.ulaw2lin(ulaw, 2), np.int16)


def from_alaw(alaw: bytes) -> bytes:
    return audioop.lin2ulaw(audioop.alaw2lin(alaw, 2), 2)


def power(samples: Samples) -> float:
    """The mean square, where full scale is 1."""
    # numpy would let go of the interpreter lock, which a busy media loop then has to win back.
    return (audioop.rms(samples.tobytes(), 2) / 32768) ** 2
