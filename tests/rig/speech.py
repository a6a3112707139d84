"""Real Italian speech, from Debian's asterisk-core-sounds-it-wav."""

import re
from pathlib import Path

import numpy as np

from wozline.audio import g711
from wozline.audio.files import read_audio

SOUNDS = Path("/usr/share/asterisk/sounds/it_IT_m_Carlo")

# A file of the set, and words that are in it.
CONFERENCE = ("conf-onlyperson", {"unica", "persona", "conferenza"})
PASSWORD = ("vm-newpassword", {"nuova", "password"})


def spoken(name):
    return g711.encode(read_audio(SOUNDS / f"{name}.wav"))


def silence(seconds):
    return g711.SILENCE * round(seconds * g711.RATE)


def words(text):
    return set(re.findall(r"\w+", (text or "").lower()))


def scaled(ulaw, decibels):
    return g711.decode(ulaw) * 10 ** (decibels / 20)


def mixed(*signals):
    total = np.zeros(max(map(len, signals)))
    for signal in signals:
        total[: len(signal)] += signal
    return g711.encode(total.clip(-32768, 32767).astype(np.int16))


def one_zero(ulaw):
    """µ-law has two codes for zero, and decoding makes them one."""
    return bytes(ulaw).replace(b"\x7f", b"\xff")
