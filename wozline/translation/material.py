"""What a study's translation models learn from besides its corpus: its grammar and its listed bitext."""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from wozline.config.study import Study
from wozline.config.translation import LEARNED, WHISPER, BitextSettings
from wozline.errors import WozlineError
from wozline.translation.bitext import Pair, read_parallel, read_tmx, read_tsv
from wozline.translation.engines import outside_engine
from wozline.translation.engines.outside import OutsideTranslator
from wozline.translation.grammar import Grammar, load_grammar

Languages = tuple[str, str]

NEVER_HELD_OUT = 200  # the first pairs of each bitext, so that a short list of wanted wordings is all learned
ONE_HELD_OUT_IN = 20
SHORTEST_HELD_OUT = 4  # words; anything shorter is a glossary entry, which cannot be guessed


class GrammarFolder:
    """Its files are hashed without being parsed, which is all that finding a built model takes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".grammar")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"\0".join(path.read_bytes() for path in self._files)).hexdigest()

    @cached_property
    def grammar(self) -> Grammar:
        return load_grammar(self.folder)

    def covers(self, languages: Languages) -> bool:
        return bool(self._files) and set(languages) <= set(self.grammar.languages)

    def __bool__(self) -> bool:
        return bool(self._files)


class Bitext(NamedTuple):
    name: str
    weight: float
    train: list[Pair]
    held_out: list[Pair]


class Material:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.grammar = GrammarFolder(study.folder / "grammar")
        self.routes = study.translation.routes(study.language, study.translate_to, study.wizard_language)
        self.learned = [languages for languages, engines in self.routes.items() if LEARNED in engines]

    def listed(self, languages: Languages) -> list[BitextSettings]:
        """A bitext serves both of its directions."""
        return [one for one in self.study.translation.bitext if set(one.languages) == set(languages)]

    def bitext(self, languages: Languages) -> list[Bitext]:
        return [self._read(listed, languages) for listed in self.listed(languages)]

    def outside_engines(self, languages: Languages) -> list[OutsideTranslator]:
        names = (name for name in self.routes[languages] if name not in (LEARNED, WHISPER))
        settings = self.study.translation.engines
        return [outside_engine(name, settings[name], languages, self.study.folder) for name in names]

    def _read(self, listed: BitextSettings, languages: Languages) -> Bitext:
        pairs = read_bitext([self.study.folder / file for file in listed.files], listed.languages)
        bitext = Bitext(" ".join(map(str, listed.files)), listed.weight, [], [])
        for number, pair in enumerate(pairs):
            aside = number >= NEVER_HELD_OUT and _is_held_out(pair[0])
            (bitext.held_out if aside else bitext.train).append(
                pair if listed.languages == languages else (pair[1], pair[0])
            )
        return bitext


def read_bitext(files: list[Path], languages: Languages) -> list[Pair]:
    """Two line-parallel files, or one that is TMX by its name and TSV otherwise."""
    for file in files:
        if not file.is_file():
            raise WozlineError(f"The bitext {file} does not exist.")
    if len(files) > 2:
        raise WozlineError(
            f"A bitext is one TSV or TMX file or two line-parallel files, not {len(files)} files."
        )
    if len(files) == 2:
        return read_parallel(*files)
    return (read_tmx if files[0].suffix.lower() == ".tmx" else read_tsv)(files[0], *languages)


def _is_held_out(text: str) -> bool:
    """By its hash, so that a sentence stays on its side when the file grows."""
    chosen = int.from_bytes(hashlib.sha256(text.lower().encode()).digest()[:8]) % ONE_HELD_OUT_IN == 0
    return chosen and len(text.split()) >= SHORTEST_HELD_OUT


def check(study: Study) -> list[str]:
    """The faults of the grammar, the listed bitext and the outside engines."""
    material = Material(study)
    trials: list[Callable[[], object]] = []
    for languages in material.routes:
        trials += [engine.check for engine in material.outside_engines(languages)]
        trials += [partial(material.grammar.covers, languages), partial(material.bitext, languages)]
    faults = []
    for trial in trials:
        try:
            trial()
        except WozlineError as error:
            faults.append(str(error))
    for listed in study.translation.bitext:
        if not any(set(listed.languages) == set(languages) for languages in material.learned):
            between = " and ".join(listed.languages)
            faults.append(f"study.toml: {listed.files[0]} is listed, but no learned engine joins {between}.")
    return list(dict.fromkeys(faults))
