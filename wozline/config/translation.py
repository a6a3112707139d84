"""The [translation] table: which engines translate each language pair, and what else they learn from."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from wozline.config.section import Language, Section
from wozline.errors import did_you_mean

LEARNED = "learned"
WHISPER = "whisper"
DOUBTFUL = 0.5  # a translation with less confidence is shown as doubtful

PairName = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}-[a-z]{2,3}$")]
Command = Annotated[tuple[str, ...], Field(min_length=1)]


class EngineSettings(Section):
    """An outside engine: a CTranslate2 model, local commands or an HTTP endpoint."""

    ctranslate2: str | None = None
    codes: dict[Language, str] = {}  # a multilingual model's own names for the languages
    commands: tuple[Command, ...] = ()  # each reads what the one before it wrote
    unknown_marks: str = ""
    url: str | None = Field(None, pattern=r"^https?://\S+$")
    model: str | None = None
    confidence: float | None = Field(None, gt=0, le=1)
    seconds: float = Field(5, gt=0, le=60)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.ctranslate2, self.commands, self.url))) != 1:
            raise ValueError("an engine needs exactly one of ctranslate2, commands and url.")
        if bool(self.url) != bool(self.model):
            raise ValueError("url and model go together.")
        return self


class BitextSettings(Section):
    """One TSV or TMX file, or two line-parallel files in the order of `languages`."""

    files: tuple[Path, ...] = Field(min_length=1, max_length=2)
    languages: tuple[Language, Language]
    weight: float = Field(1, gt=0, le=1000)


class TranslationSettings(Section):
    pairs: dict[PairName, tuple[str, ...]] = {}
    engines: dict[str, EngineSettings] = {}
    bitext: tuple[BitextSettings, ...] = ()

    @model_validator(mode="after")
    def _pairs_name_engines(self) -> Self:
        if taken := {LEARNED, WHISPER} & set(self.engines):
            raise ValueError(f"engines.{taken.pop()} has the name of a built-in engine. Choose another.")
        known = [LEARNED, WHISPER, *self.engines]
        for pair, names in self.pairs.items():
            for name in names:
                if name not in known:
                    raise ValueError(
                        f'pairs.{pair} names no engine with "{name}".{did_you_mean(name, known)}'
                    )
                if name == WHISPER and not pair.endswith("-en"):
                    raise ValueError(f"pairs.{pair} names whisper, which translates to English only.")
        return self

    def routes(
        self, language: str, translate_to: tuple[str, ...], wizard_language: str
    ) -> dict[tuple[str, str], tuple[str, ...]]:
        """The engines of every pair: the callers' pairs, the wizard's, and any other that is listed."""
        routes: dict[tuple[str, str], tuple[str, ...]] = {
            (language, target): (LEARNED, WHISPER) if target == "en" else (LEARNED,)
            for target in translate_to
        }
        if wizard_language != language:
            routes[wizard_language, language] = (LEARNED,)
        for pair, names in self.pairs.items():
            source, target = pair.split("-")
            routes[source, target] = tuple(dict.fromkeys(names))
        return routes
