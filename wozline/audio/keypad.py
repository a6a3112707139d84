"""Keypad presses: found as tones in the audio, and counted once however they arrive."""

import numpy as np

from wozline.audio import g711

_KEYS = ("123A", "456B", "789C", "*0#D")
_TONES = (697, 770, 852, 941, 1209, 1336, 1477, 1633)
_WINDOW, _HOP = 128, 80  # short enough for two windows to fit into the briefest press, 40 ms
_BASIS = np.exp(-2j * np.pi * np.outer(np.arange(_WINDOW), _TONES) / g711.RATE).astype(np.complex64)
_QUIETEST = 10 ** (-45 / 10)
_PURITY = 0.7  # the share of the power in the two tones; speech spreads its power wider
_TWIST = 10  # one tone may be this many times as strong as the other
_STEADY_WINDOWS = 3
_SAME_PRESS_SECONDS = 0.6


def tone(key: str, seconds: float) -> bytes:
    row = next(row for row, keys in enumerate(_KEYS) if key in keys)
    time = np.arange(round(seconds * g711.RATE)) / g711.RATE
    waves = (np.sin(2 * np.pi * _TONES[index] * time) for index in (row, 4 + _KEYS[row].index(key)))
    return g711.encode(np.asarray(6000 * sum(waves)).astype(np.int16))


def _key_in(window: g711.Samples) -> str | None:
    if (power := g711.power(window)) < _QUIETEST:
        return None
    shares = (np.abs(window @ _BASIS) ** 2 * (2 / power / (32768 * _WINDOW) ** 2)).tolist()
    low, high = max(shares[:4]), max(shares[4:])
    if low + high < _PURITY or not 1 / _TWIST < low / high < _TWIST:
        return None
    return _KEYS[shares.index(low)][shares.index(high, 4) - 4]


class Keypad:
    """A gateway may both signal a press and leave its tone in the audio."""

    def __init__(self) -> None:
        self._audio = b""
        self._candidate: str | None = None
        self._windows = 0
        self._held: str | None = None
        self._unmatched: list[tuple[float, str, bool]] = []  # time, key, and whether it was a tone

    def presses(self, signalled: list[str], ulaw: bytes, at: float) -> list[str]:
        reports = [(key, False) for key in signalled] + [(key, True) for key in self._tones(ulaw)]
        return [key for key, in_band in reports if self._is_new(key, in_band, at)]

    def _is_new(self, key: str, in_band: bool, at: float) -> bool:
        self._unmatched = [report for report in self._unmatched if at - report[0] < _SAME_PRESS_SECONDS]
        for report in self._unmatched:
            if report[1:] == (key, not in_band):
                self._unmatched.remove(report)
                return False
        self._unmatched.append((at, key, in_band))
        return True

    def _tones(self, ulaw: bytes) -> list[str]:
        self._audio += ulaw
        samples = g711.decode(self._audio)
        starts = range(0, len(samples) - _WINDOW + 1, _HOP)
        self._audio = self._audio[len(starts) * _HOP :]
        pressed: list[str] = []
        for start in starts:
            key = _key_in(samples[start : start + _WINDOW])
            self._windows = self._windows + 1 if key == self._candidate else 1
            self._candidate = key
            if self._windows == _STEADY_WINDOWS and key != self._held:
                self._held = key
                pressed += key or ""
        return pressed
