"""The `[recognition]` table of study.toml."""

from typing import Literal

from pydantic import Field

from wozline.config.section import Section

DEFAULT_MODEL = "openai/whisper-small"


class RecognitionSettings(Section):
    model: str = Field(DEFAULT_MODEL, min_length=1)  # a hub name or a folder
    device: Literal["cpu", "cuda"] = "cpu"
    threads: int = Field(0, ge=0, le=256)  # 0 is one for each core
    vocabulary: tuple[str, ...] = ()  # words and names that callers are likely to say
