"""A study's prompts and dialog, read together because each names the other."""

import re
from dataclasses import dataclass
from pathlib import Path

from wozline.audio.g711 import RATE, SILENCE
from wozline.dialog.events import Play
from wozline.dialog.requests.wording import prompt_in, written
from wozline.dialog.script import Script, load_script, number_prompt
from wozline.prompts.catalogue import Catalogue, load_catalogue
from wozline.prompts.fragments import load_fragments

_DICTATION_PAUSE = SILENCE * (RATE * 4 // 10)
_SENTENCE_PAUSE = SILENCE * (RATE * 3 // 10)
_PAUSES = dict.fromkeys(".?!", _SENTENCE_PAUSE) | dict.fromkeys(",:;", SILENCE * (RATE // 8))


@dataclass(frozen=True)
class Repertoire:
    catalogue: Catalogue
    script: Script
    fragments: dict[str, bytes]  # µ-law, by text

    def text(self, play: Play) -> str:
        prompts = self.catalogue.prompts
        texts = [
            prompts[name].text if (name := prompt_in(piece)) else piece for piece in written(play.pieces)
        ]
        return re.sub(r" (?=[.?!,:;])", "", " ".join(texts)) or prompts[play.prompt].text

    def audio(self, play: Play) -> bytes:
        """A number that has no prompt of its own is read digit by digit."""
        audio = self.catalogue.audio
        if play.pieces:
            return b"".join(map(self._piece, play.pieces))
        names = [play.prompt]
        for number in play.numbers:
            whole = number_prompt(number)
            names += [whole] if whole in audio else map(number_prompt, str(number))
        return _DICTATION_PAUSE.join(map(audio.__getitem__, names))

    def _piece(self, piece: str) -> bytes:
        if name := prompt_in(piece):
            return self.catalogue.audio[name] + _SENTENCE_PAUSE
        return self.fragments.get(piece) or _PAUSES.get(piece, b"")


def load_repertoire(folder: Path) -> Repertoire:
    catalogue = load_catalogue(folder)
    script = load_script(folder, catalogue.audio)
    return Repertoire(catalogue, script, fragments_of(folder, script))


def fragments_of(folder: Path, script: Script) -> dict[str, bytes]:
    return load_fragments(folder, script.requests.fragments if script.requests else ())
