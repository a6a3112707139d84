"""prompts.toml and the audio that it names."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, StringConstraints, model_validator

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.config.section import Language, Section, read_toml
from wozline.errors import WozlineError, did_you_mean

MAX_SECONDS = 300
_FADE = g711.RATE // 200

PromptName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]


class Prompt(Section):
    text: str = Field(min_length=1, max_length=2000)
    audio: Path | None = None
    gloss: dict[Language, str] = {}
    task: str = "general"
    hotkey: str | None = Field(None, pattern=r"^[A-Za-z0-9]$")
    then: tuple[PromptName, ...] = ()  # what a wizard is likely to play next

    @property
    def slots(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\{(\w+)\}", self.text)))

    @model_validator(mode="after")
    def _is_recorded_or_has_slots(self) -> Self:
        if self.audio is None and not self.slots:
            raise ValueError("it needs an audio file, or a slot such as {date} to be spoken by a voice.")
        return self


class _PromptsFile(Section):
    prompts: dict[PromptName, Prompt]


@dataclass(frozen=True)
class Catalogue:
    prompts: dict[str, Prompt]
    audio: dict[str, bytes]  # µ-law, of the prompts that have no slots


def load_catalogue(folder: Path) -> Catalogue:
    """Quick when called again: only audio files that changed are read anew."""
    prompts = read_toml(folder / "prompts.toml", _PromptsFile).prompts
    audio = {}
    faults = cross_faults(prompts)
    for name, prompt in prompts.items():
        if prompt.audio is not None:
            try:
                audio[name] = _prompt_audio(folder, prompt.audio)
            except WozlineError as error:
                faults.append(f'prompt "{name}" {error}')
    if faults:
        raise WozlineError("\n".join(f"prompts.toml: {fault}" for fault in faults))
    return Catalogue(prompts, audio)


def cross_faults(prompts: dict[str, Prompt]) -> list[str]:
    faults = []
    owners: dict[str, str] = {}
    for name, prompt in prompts.items():
        if prompt.hotkey and (first := owners.setdefault(prompt.hotkey, name)) != name:
            faults.append(f'prompts "{first}" and "{name}" both have the hotkey "{prompt.hotkey}".')
        faults += [
            f'prompt "{name}" is followed by "{other}", which is no prompt.{did_you_mean(other, prompts)}'
            for other in prompt.then
            if other not in prompts
        ]
    return faults


def _prompt_audio(folder: Path, relative: Path) -> bytes:
    path = folder / relative
    if not path.is_file():
        siblings = (str(relative.parent / file.name) for file in path.parent.glob("*"))
        raise WozlineError(f"names {relative}, which does not exist.{did_you_mean(str(relative), siblings)}")
    stat = path.stat()
    try:
        return converted(path, (stat.st_mtime_ns, stat.st_size))
    except WozlineError as error:
        raise WozlineError(f"cannot be played: {error}") from None


@functools.lru_cache(maxsize=4096)
def converted(path: Path | str, _version: tuple[int, int]) -> bytes:
    samples = read_audio(Path(path), MAX_SECONDS).astype(np.float32)
    if len(samples) < 2 * _FADE:
        raise WozlineError(f"{path} holds no audio.")
    # A file that starts or ends away from zero would pop.
    ramp = np.linspace(0, 1, _FADE)
    samples[:_FADE] *= ramp
    samples[-_FADE:] *= ramp[::-1]
    return g711.encode(samples.astype(np.int16))
