"""Synthetic speech made ahead of a call: for missing prompts and fragments, and for simulated callers."""

import io
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import soundfile

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE, Samples
from wozline.config.voices import VoiceSettings
from wozline.errors import WozlineError
from wozline.server.voices import Voices

_LOUD = 0.02  # of the peak
_MARGIN = RATE // 50
_FESTIVAL_SECONDS = 600


class Voice:
    """A Festival voice if one is named, and else the study's voice for the language."""

    def __init__(self, festival: str | None, language: str, voices: VoiceSettings, folder: Path) -> None:
        self._festival, self._language, self._voices = festival, language, Voices(voices, folder)

    def speak(self, texts: Sequence[str]) -> list[Samples]:
        """Trimmed, and peaking at half of full scale. It blocks."""
        if self._festival:
            spoken = _by_festival(texts, self._festival)
        else:
            spoken = (g711.decode(self._voices.speak(text, self._language)) for text in texts)
        return list(map(_trimmed, spoken, texts))

    def record(self, texts: Mapping[Path, str]) -> None:
        for path, samples in zip(texts, self.speak(list(texts.values())), strict=True):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            soundfile.write(path, samples, RATE, "PCM_16")


def _by_festival(texts: Sequence[str], voice: str) -> Iterator[Samples]:
    """One run speaks them all, since starting it costs more than a sentence does."""
    if not shutil.which("festival"):
        raise WozlineError("Festival is not installed. On Debian: apt-get install festival festvox-itapc16k")
    with tempfile.TemporaryDirectory() as folder:
        lines = [f"(voice_{voice})"]
        for number, text in enumerate(texts):
            words = re.sub(r'["\\\x00-\x1f]', " ", unicodedata.normalize("NFC", text).replace("’", "'"))
            lines.append(f'(utt.save.wave (utt.synth (Utterance Text "{words}")) "{number}.wav" \'riff)')
        Path(folder, "speak.scm").write_text("\n".join(lines), "latin-1", errors="ignore")
        command = ["festival", "--batch", "speak.scm"]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, timeout=_FESTIVAL_SECONDS, check=False
        )
        for number, text in enumerate(texts):
            if not (path := Path(folder, f"{number}.wav")).exists():
                said = done.stderr.decode("latin-1").strip().partition("\n")[0]
                raise WozlineError(
                    f'Festival cannot say "{text}" with the voice {voice}. Is it installed? {said}'
                )
            yield read_audio(io.BytesIO(path.read_bytes()))


def _trimmed(samples: Samples, text: str) -> Samples:
    sound = samples.astype(np.float32)
    if not sound.any():
        raise WozlineError(f'The voice gave only silence for "{text}".')
    sound /= np.abs(sound).max()
    loud = np.flatnonzero(np.abs(sound) > _LOUD)
    return (16384 * sound[max(0, loud[0] - _MARGIN) : loud[-1] + 3 * _MARGIN]).astype(np.int16)
