"""Speaks text for the line, with espeak-ng, Piper or a command of the study's own."""

import io
import re
import subprocess
import threading
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.audio.g711 import Samples
from wozline.config.voices import Voice, VoiceSettings
from wozline.errors import WozlineError
from wozline.server.models import hub_file

PIPER_VOICES = "rhasspy/piper-voices"
COMMAND_SECONDS = 60
MAX_SECONDS = 300
PEAK = 23000  # 3 dB below full scale


class Voices:
    def __init__(self, settings: VoiceSettings, folder: Path):
        self._voices = settings.root
        self._folder = folder
        self._pipers: dict[str, Any] = {}
        self._piper_lock = threading.Lock()  # Piper's phonemiser has global state.

    def speak(self, text: str, language: str) -> bytes:
        """8 kHz µ-law. It blocks, and may be called from any thread."""
        if not any(map(str.isalnum, text)):
            raise WozlineError("The text has no words to speak.")
        voice = self._voices.get(language) or Voice(espeak=language)
        if voice.piper:
            audio = self._piper(voice.piper, text)
        elif voice.command:
            audio = self._run(voice.command, text)
        else:
            # Between double brackets espeak-ng reads phoneme codes, and users' text stays text.
            command = ["espeak-ng", "-v", str(voice.espeak), "-s", "155", "-b", "1", "--stdin", "--stdout"]
            audio = self._run(command, text.replace("[", "("))
        try:
            return g711.encode(_levelled(read_audio(io.BytesIO(audio), MAX_SECONDS)))
        except WozlineError as error:
            raise WozlineError(f'The voice for "{language}" gave no usable audio. {error}') from None

    def _run(self, command: Sequence[str], text: str) -> bytes:
        try:
            return subprocess.run(
                command,
                input=text.encode(),
                capture_output=True,
                cwd=self._folder,
                timeout=COMMAND_SECONDS,
                check=True,
            ).stdout
        except OSError as error:
            cause = f"cannot be run: {error.strerror}. Install it, or choose another under [voices]."
        except subprocess.TimeoutExpired:
            cause = f"did not finish in {COMMAND_SECONDS} s."
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip()[-200:]
            cause = f"failed with status {error.returncode}: {said}"
        raise WozlineError(f"The voice {command[0]} {cause}")

    def _piper(self, name: str, text: str) -> bytes:
        audio = io.BytesIO()
        with self._piper_lock:
            if name not in self._pipers:
                self._pipers[name] = _load_piper(name, self._folder)
            with wave.open(audio, "wb") as file:
                self._pipers[name].synthesize_wav(text, file)
        return audio.getvalue()


def _load_piper(name: str, base: Path) -> Any:
    try:
        from piper import PiperVoice  # under the GPL, so an extra
    except ImportError:
        raise WozlineError("Piper voices need an extra: pip install 'wozline[piper]'") from None
    given = base / Path(name).expanduser()
    if given.exists():
        model = min(given.glob("*.onnx"), default=None) if given.is_dir() else given
        config = Path(f"{model}.json")
        files = [model, config if config.is_file() else None]
    elif parts := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name):
        path = "/".join([*parts.group(2, 1, 3, 4), name])
        files = [hub_file(PIPER_VOICES, f"{path}.{suffix}") for suffix in ("onnx", "onnx.json")]
    else:
        raise WozlineError(f'The Piper voice "{name}" is no folder, and no name like en_US-ljspeech-medium.')
    if not (files[0] and files[1]):
        raise WozlineError(f'The Piper voice "{name}" needs an .onnx file and its .onnx.json, and lacks one.')
    try:
        return PiperVoice.load(files[0], files[1])
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        raise WozlineError(f'The Piper voice "{name}" cannot be loaded: {error}') from None


def _levelled(samples: Samples) -> Samples:
    if not samples.any():
        raise WozlineError("It is silent.")
    scaled = samples.astype(np.float32)
    levelled: Samples = (scaled * (PEAK / np.abs(scaled).max())).astype(np.int16)
    return levelled
