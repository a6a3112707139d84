"""A stand-in for the silence that a short window leaves out.

Whisper learned on 30 s windows, and its decoder knows that speech is over by the silence behind
it. Given only the speech, it repeats itself. The encoder makes much the same of that silence
whatever was said, so it is encoded once, clustered, and put behind every short window.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from wozline.audio.g711 import RATE, Samples
from wozline.server.features import Floats

FULL_WINDOW = 30  # seconds
FRAME_RATE = 50  # of the encoder's output
_CLUSTERS = 64


@dataclass(frozen=True, eq=False)
class Encoded:
    frames: Floats
    counts: Floats  # how many frames of a full window each stands for

    def expanded(self) -> Floats:
        return np.repeat(self.frames, self.counts.round().astype(int), axis=0)


class Padding(NamedTuple):
    centres: Floats
    shares: Floats

    @classmethod
    def measure(cls, encode: Callable[[Samples, float], Floats]) -> "Padding":
        # Silence is levelled against the loudest sound, so it follows noise as loud as speech.
        noise = np.random.default_rng(0).normal(0, 3000, RATE).astype(np.int16)
        frames = encode(noise, FULL_WINDOW)[5 * FRAME_RATE :]
        centres = frames[np.linspace(0, len(frames) - 1, _CLUSTERS, dtype=int)]
        for _ in range(10):  # of k-means
            nearest = ((centres**2).sum(axis=1) - 2 * frames @ centres.T).argmin(axis=1)
            clusters, sizes = np.unique(nearest, return_counts=True)
            centres = np.array([frames[nearest == cluster].mean(axis=0) for cluster in clusters])
        return cls(centres, (sizes / len(frames)).astype(np.float32))

    @classmethod
    def load(cls, path: Path) -> "Padding":
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        save_file(self._asdict(), path)

    def behind(self, frames: Floats) -> Encoded:
        ones = np.ones(len(frames), np.float32)
        missing = FULL_WINDOW * FRAME_RATE - len(frames)
        if not missing:
            return Encoded(frames, ones)
        return Encoded(np.concatenate([frames, self.centres]), np.concatenate([ones, missing * self.shares]))
