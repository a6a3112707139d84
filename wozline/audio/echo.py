"""Telling the caller's voice from the station's own, coming back along the line."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_DELAYS = 24  # frames: an echo may be up to 770 ms late
_MEMORY = 160  # frames of prompt to judge the line by
_EVIDENCE = 16
_UNKNOWN_GAIN = 10 ** (-12 / 10)
_LOUDEST_GAIN = 10 ** (-6 / 10)
_MARGIN = 10 ** (5 / 10)


class EchoGate:
    """Compares levels only, so it copes with lines that filter, delay or recode the echo."""

    def __init__(self) -> None:
        self._recent = deque([0.0] * _DELAYS, maxlen=_DELAYS)
        self._heard: deque[float] = deque(maxlen=_MEMORY)
        self._played: deque[float] = deque(maxlen=_MEMORY)
        self._gain = _UNKNOWN_GAIN
        self._frames = 0

    def explains(self, caller: float, station: float) -> bool:
        """Whether echo could account for this frame's power. Call it for every frame."""
        self._recent.append(station)
        if not (peak := max(self._recent)):
            return False
        self._heard.append(caller)
        self._played.append(station)
        self._frames += 1
        if self._frames % _EVIDENCE == 0 and self._frames >= _DELAYS + _EVIDENCE:
            self._measure()
        return caller <= _MARGIN * self._gain * peak

    def _measure(self) -> None:
        # At the true delay, the caller's power is never much below gain times the prompt's. Talking over
        # the prompt only adds to it, so a low quantile of the ratio still gives the gain.
        played = sliding_window_view(np.array(self._played), _DELAYS)
        heard = np.array(self._heard)[_DELAYS - 1 :, None]
        loud = played > played.max() / 30
        counts = loud.sum(axis=0)
        if counts.min() >= _EVIDENCE:
            ratios = np.sort(np.where(loud, heard / (played + 1e-12), np.inf), axis=0)
            self._gain = min(_LOUDEST_GAIN, float(ratios[counts // 3, np.arange(_DELAYS)].max()))
