"""Makes the missing audio files of a prompts.toml with a Festival voice.

usage: python scripts/synthesise_prompts.py FOLDER VOICE     (the hotel's: wozline/prompts/hotel lp_diphone)
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import soundfile

from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE


def speak(text: str, voice: str, path: Path) -> None:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        command = ["text2wave", "-eval", f"(voice_{voice})", "-o", wav.name]
        subprocess.run(command, input=text.encode("latin-1"), check=True)
        samples = read_audio(Path(wav.name)).astype(np.float32)
    samples /= np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    margin = RATE // 50
    soundfile.write(path, 0.5 * samples[max(0, loud[0] - margin) : loud[-1] + 3 * margin], RATE, "PCM_16")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for prompt in tomllib.loads((folder / "prompts.toml").read_text("utf-8"))["prompts"].values():
        if "audio" in prompt and not (folder / prompt["audio"]).exists():
            speak(prompt["text"], sys.argv[2], folder / prompt["audio"])
