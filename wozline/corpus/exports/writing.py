"""What the writers share: files that open on first use, and a turn's audio."""

import gzip
import json
import wave
from collections.abc import Iterable
from contextlib import ExitStack
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from wozline.audio.g711 import RATE, SILENCE, decode
from wozline.corpus.exports.model import Dialog, Utterance
from wozline.errors import WozlineError

SHORTFALL = RATE // 10  # a turn may end a few frames after the last one that was written


class LineFiles(ExitStack):
    """Text files under one folder. None is made until it has a line, since readers refuse empty ones."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, BufferedIOBase] = {}

    def add(self, name: str, line: str) -> None:
        if name not in self._files:
            path = made_room(self._folder / name)
            # With no time in its header, the same lines give the same checksum.
            file = gzip.GzipFile(path, "wb", 6, mtime=0) if name.endswith(".gz") else path.open("wb")
            self._files[name] = self.enter_context(file)
        self._files[name].write(line.encode() + b"\n")

    def add_json(self, name: str, record: dict[str, Any]) -> None:
        self.add(name, json.dumps(record, ensure_ascii=False))


def made_room(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with made_room(path).open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def turn_ulaw(dialog: Dialog, utterance: Utterance) -> bytes:
    try:
        ulaw = dialog.files.span(utterance.track, utterance.start, utterance.end)
    except FileNotFoundError as error:
        raise WozlineError(f"Call {dialog.id} has lost its track, {error.filename}.") from None
    if len(ulaw) < utterance.samples - SHORTFALL:
        raise WozlineError(f"Call {dialog.id}, turn {utterance.number} ends after its track does.")
    return ulaw.ljust(utterance.samples, SILENCE)


def write_pcm(path: Path, ulaw: bytes) -> None:
    with made_room(path).open("wb") as file, wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, len(ulaw), "NONE", ""))
        wav.writeframes(decode(ulaw).tobytes())


def write_turn(folder: Path, dialog: Dialog, utterance: Utterance) -> str:
    """Write a turn as 16-bit WAV, and give its path from `folder`."""
    name = f"audio/{utterance.speaker}/{utterance.id}.wav"
    write_pcm(folder / name, turn_ulaw(dialog, utterance))
    return name
