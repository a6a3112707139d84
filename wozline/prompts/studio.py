"""Changing a study's prompts while calls go on. No reader ever finds a broken or half-written file."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit
from filelock import FileLock
from pydantic import ValidationError

from wozline.audio import g711
from wozline.audio.files import wav_bytes
from wozline.audio.g711 import RATE, Samples
from wozline.config.section import describe
from wozline.errors import WozlineError
from wozline.prompts.catalogue import MAX_SECONDS, Prompt, cross_faults, load_catalogue

SPEECH_LEVEL = 10 ** (-20 / 20)  # RMS while speaking, of full scale; usual on telephone networks
_PEAK = 10 ** (-1 / 20)
_FRAME = RATE // 50
_MARGIN = 5  # frames kept around the speech, for a soft first or last consonant
_SHORTEST = 3  # frames


def prepare(samples: Samples) -> bytes:
    """The speech as a telephone carries it: 300 to 3400 Hz, trimmed, levelled, µ-law."""
    sound = _telephone_band(samples / 32768)
    frames = sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME)
    levels = np.sqrt((frames**2).mean(axis=1))
    if len(levels) < _SHORTEST or levels.max() < 10 ** (-55 / 20):
        raise WozlineError("There is no speech in this audio. Check the microphone, or the file.")
    noise = np.percentile(levels, 10)
    loud = levels > np.clip(3 * noise, levels.max() / 50, levels.max() / 8)
    # The click of the button that started the recording is shorter than any speech.
    lasting = np.flatnonzero(np.convolve(loud, np.ones(_SHORTEST), "valid") == _SHORTEST)
    if not len(lasting):
        raise WozlineError("There is no speech in this audio, only a click.")
    kept = slice(max(0, lasting[0] - _MARGIN), lasting[-1] + _SHORTEST + _MARGIN)
    speech = frames[kept].ravel()
    level = np.sqrt((levels[kept][loud[kept]] ** 2).mean())
    gain = min(SPEECH_LEVEL / level, _PEAK / np.abs(speech).max())
    return g711.encode((speech * gain * 32767).astype(np.int16))


def _telephone_band(sound: np.ndarray) -> np.ndarray:
    taps = np.arange(-100, 101)
    high, low = (2 * hertz / RATE * np.sinc(2 * hertz / RATE * taps) for hertz in (3500, 230))
    return np.convolve(np.pad(sound, 101), (high - low) * np.hamming(len(taps)), "valid")[1:-1]


def version_of(prompt: Prompt) -> str:
    return hashlib.sha256(prompt.model_dump_json().encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Studio:
    folder: Path
    lock: Path
    # Given the recorded prompts' names, raises if the dialog needs another.
    check_dialog: Callable[[Collection[str]], object]

    def save(self, name: str, settings: dict[str, Any], take: bytes | None, seen: str | None) -> None:
        """`take` is µ-law from `prepare`. `seen` is the version that was edited, or None for a new prompt."""
        with self._editing() as (prompts, tables):
            old = prompts.get(name)
            if old and seen is None:
                raise WozlineError(f'The prompt "{name}" exists already.')
            if (old and version_of(old)) != seen:
                raise WozlineError(f'Somebody has changed the prompt "{name}" since you opened it.')
            audio = old.audio if old else None
            if take is not None:
                if not _SHORTEST * _FRAME <= len(take) <= MAX_SECONDS * RATE:
                    raise WozlineError(f"A prompt's audio must hold speech, and at most {MAX_SECONDS} s.")
                # A new name for each take: earlier ones stay, and a call that starts now reads either whole.
                audio = Path("audio", f"{name}-{hashlib.sha256(take).hexdigest()[:12]}.wav")
            prompts[name] = new = _checked(name, settings, audio)
            self._check(prompts)
            if take is not None and new.audio:
                _replace(self.folder / new.audio, wav_bytes(take))
            _update(tables.setdefault(name, tomlkit.table()), new)

    def remove(self, name: str) -> None:
        """Its audio file stays."""
        with self._editing() as (prompts, tables):
            if prompts.pop(name, None) is None:
                raise WozlineError(f'There is no prompt "{name}".')
            del tables[name]
            for other, prompt in prompts.items():
                if name in prompt.then:
                    then = tuple(following for following in prompt.then if following != name)
                    prompts[other] = prompt.model_copy(update={"then": then})
                    _update(tables[other], prompts[other])
            self._check(prompts)

    @contextmanager
    def _editing(self) -> Iterator[tuple[dict[str, Prompt], Any]]:
        path = self.folder / "prompts.toml"
        with FileLock(self.lock, mode=0o600):
            prompts = dict(load_catalogue(self.folder).prompts)
            document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
            yield prompts, document["prompts"]
            text = tomlkit.dumps(document)
            # TOML can be laid out in ways that do not survive editing, so the result is read back.
            written = tomlkit.parse(text).unwrap()["prompts"]
            if {name: Prompt.model_validate(table) for name, table in written.items()} != prompts:
                raise WozlineError("The layout of prompts.toml cannot be edited here. Change it by hand.")
            _replace(path, text.encode())

    def _check(self, prompts: dict[str, Prompt]) -> None:
        if faults := cross_faults(prompts):
            raise WozlineError("Not saved: " + " ".join(faults))
        try:
            self.check_dialog([name for name, prompt in prompts.items() if prompt.audio])
        except WozlineError as error:
            raise WozlineError(f"Not saved, because the dialog would break. {error}") from None


def _checked(name: str, settings: dict[str, Any], audio: Path | None) -> Prompt:
    try:
        prompt = Prompt.model_validate({**settings, "audio": audio})
    except ValidationError as error:
        raise WozlineError(f'Prompt "{name}": {" ".join(describe(error))}') from None
    return prompt.model_copy(update={"audio": None}) if prompt.slots else prompt


def _update(table: Any, prompt: Prompt) -> None:
    """Only what changed is written, so the rest keeps its comments and layout."""
    wanted = prompt.model_dump(mode="json", exclude_defaults=True)
    for key in table.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if table.get(key) == value:
            continue
        if isinstance(value, dict):
            table.pop(key, None)
            table[key] = tomlkit.inline_table()
            table[key].update(value)
        else:
            table[key] = value


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.touch(0o600)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
