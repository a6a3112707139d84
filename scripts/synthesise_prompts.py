"""Makes a starter study's missing prompts and fragments, in synthetic speech.

usage: python scripts/synthesise_prompts.py STARTER VOICE
The voices in use: hotel lp_diphone (Festival), and trains en_US-ljspeech-medium (Piper)
"""

import sys
import tomllib

from wozline.config import voices
from wozline.dialog.script import load_script
from wozline.operations.starters import STARTERS
from wozline.operations.voicing import Voice
from wozline.prompts.fragments import missing_fragments

if __name__ == "__main__":
    _, starter, name = sys.argv
    folder = STARTERS / "prompts" / starter
    prompts = tomllib.loads((folder / "prompts.toml").read_text("utf-8"))["prompts"].values()
    texts = {folder / prompt["audio"]: prompt["text"] for prompt in prompts if "audio" in prompt}
    if requests := load_script(STARTERS / "config" / starter, None).requests:
        texts |= missing_fragments(folder, requests.fragments)
    piper = voices.VoiceSettings({"und": voices.Voice(piper=name)})
    voice = Voice(None if "-" in name else name, "und", piper, folder)
    voice.record({path: text for path, text in texts.items() if not path.exists()})
