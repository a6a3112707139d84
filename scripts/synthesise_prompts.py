"""Makes the missing audio files of a prompts.toml with a Festival or a Piper voice.

usage: python scripts/synthesise_prompts.py FOLDER VOICE
The starters': wozline/prompts/hotel lp_diphone, and wozline/prompts/trains en_US-ljspeech-medium
"""

import functools
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import soundfile

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE, Samples
from wozline.config.voices import Voice, VoiceSettings
from wozline.server.voices import Voices


@functools.cache
def piper(voice: str) -> Voices:
    return Voices(VoiceSettings({"und": Voice(piper=voice)}), Path())


def synthesise(text: str, voice: str) -> Samples:
    if "-" in voice:
        return g711.decode(piper(voice).speak(text, "und"))
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        command = ["text2wave", "-eval", f"(voice_{voice})", "-o", wav.name]
        subprocess.run(command, input=text.encode("latin-1"), check=True)
        return read_audio(Path(wav.name))


def speak(text: str, voice: str, path: Path) -> None:
    samples = synthesise(text, voice).astype(np.float32)
    samples /= np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    margin = RATE // 50
    soundfile.write(path, 0.5 * samples[max(0, loud[0] - margin) : loud[-1] + 3 * margin], RATE, "PCM_16")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for prompt in tomllib.loads((folder / "prompts.toml").read_text("utf-8"))["prompts"].values():
        if "audio" in prompt and not (folder / prompt["audio"]).exists():
            speak(prompt["text"], sys.argv[2], folder / prompt["audio"])
