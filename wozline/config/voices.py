"""The `[voices]` table of study.toml: a voice for each language that needs more than espeak-ng's."""

from typing import Self

from pydantic import Field, RootModel, model_validator

from wozline.config.section import Language, Section


class Voice(Section):
    espeak: str | None = Field(None, pattern=r"^\w[\w+/-]*$")  # the name of an espeak-ng voice
    piper: str | None = Field(None, min_length=1)  # a voice's name on the hub, or its folder or file
    command: tuple[str, ...] | None = Field(None, min_length=1)  # text in, an audio file out

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("a voice needs exactly one of espeak, piper and command.")
        return self


class VoiceSettings(RootModel[dict[Language, Voice]]):
    root: dict[Language, Voice] = {}
