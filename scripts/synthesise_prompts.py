"""Makes the missing audio of a prompts.toml, and a starter's missing fragments, in synthetic speech.

usage: python scripts/synthesise_prompts.py FOLDER VOICE
The starters': wozline/prompts/hotel lp_diphone, and wozline/prompts/trains en_US-ljspeech-medium
"""

import sys
import tomllib
from pathlib import Path

from wozline.config import voices
from wozline.dialog.script import load_script
from wozline.operations.starters import STARTERS
from wozline.operations.voicing import Voice
from wozline.prompts.fragments import missing_fragments

if __name__ == "__main__":
    folder, name = Path(sys.argv[1]), sys.argv[2]
    starter = STARTERS / "config" / folder.name
    prompts = tomllib.loads((folder / "prompts.toml").read_text("utf-8"))["prompts"].values()
    texts = {folder / prompt["audio"]: prompt["text"] for prompt in prompts if "audio" in prompt}
    if starter.is_dir() and (requests := load_script(starter, None).requests):
        texts |= missing_fragments(folder, requests.fragments)
    piper = voices.VoiceSettings({"und": voices.Voice(piper=name)})
    voice = Voice(None if "-" in name else name, "und", piper, folder)
    voice.record({path: text for path, text in texts.items() if not path.exists()})
