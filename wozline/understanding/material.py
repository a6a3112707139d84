"""What a study's understanding learns from besides its corpus: its grammar and its understanding/ folder."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wozline.config.section import read_toml
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import OTHER
from wozline.translation.grammar import Generator, Grammar, Labelled, load_grammar
from wozline.understanding.concepts import Concepts
from wozline.understanding.cues import Cues
from wozline.understanding.labelled import OUTSIDE, read_labelled, spans_of
from wozline.understanding.values import ValueReader

ANSWERS = ("yes", "no", "repeat", "done", "inform")  # labels that are not call types
FULLY_TAGGED = "UNDERSTANDING"  # the category of sentences in which no concept lacks its tag
SENTENCES = 8_000
FULLY_TAGGED_SENTENCES = 4_500


class Labels(NamedTuple):
    types: list[str]
    answers: list[str]
    concepts: list[str]


class Material:
    """Files are read when first needed, and once. Finding a built model parses none of them."""

    def __init__(self, study_folder: Path, language: str) -> None:
        self.folder, self.language = study_folder / "understanding", language
        self._table, self._concepts_file = self.folder / f"{language}.tsv", self.folder / "concepts.toml"
        self._folders = study_folder / "grammar", self.folder
        files = (file for folder in self._folders for file in sorted(folder.glob("*")))
        self._grammar_files = [file for file in files if file.suffix.lower() == ".grammar"]

    @cached_property
    def digest(self) -> str:
        files = [*self._grammar_files, self._table, self._concepts_file]
        contents = (file.read_bytes() if file.is_file() else b"" for file in files)
        return hashlib.sha256(b"\0".join(contents)).hexdigest()

    @cached_property
    def is_labelled(self) -> bool:
        return self._table.is_file() or self._has_intents()

    @cached_property
    def concepts(self) -> Concepts:
        return read_toml(self._concepts_file, Concepts) if self._concepts_file.is_file() else Concepts()

    @cached_property
    def examples(self) -> list[Labelled]:
        return read_labelled(self._table) if self._table.is_file() else []

    @cached_property
    def value_reader(self) -> ValueReader:
        return ValueReader(self.concepts, self.language)

    @cached_property
    def labels(self) -> Labels:
        intents = {example.intent for example in self.examples}
        names: set[str | None] = {span.name for one in self.examples for span in spans_of(one.tags)}
        grammar = self._grammar()
        for rule in (rule for rules in grammar.rules.values() for rule in rules) if grammar else ():
            for side in rule.sides.get(self.language, ()):
                intents.update(filter(None, [rule.section.intent]))
                names.update([rule.section.concept], (reference.concept for reference in side.references))
        if not intents:
            return Labels([], [], [])
        answers = [answer for answer in ANSWERS if answer in intents]
        return Labels([*sorted(intents - {*ANSWERS, OTHER}), OTHER], answers, sorted(filter(None, names)))

    def generated(self, seed: int = 0) -> list[Labelled]:
        grammar = self._grammar()
        if grammar is None or self.language not in grammar.languages:
            return []
        generator = Generator(grammar, self.language, None, seed)
        sentences = [generator.labelled() for _ in range(SENTENCES)]
        if FULLY_TAGGED not in generator.categories:
            return sentences
        cues = Cues(self.concepts, self.language)
        exact = [generator.labelled(FULLY_TAGGED) for _ in range(FULLY_TAGGED_SENTENCES)]
        return [one._replace(tags=[]) if _lacks_a_tag(one, cues) else one for one in sentences] + exact

    def _has_intents(self) -> bool:
        return any(b"intent=" in file.read_bytes() for file in self._grammar_files)

    def _grammar(self) -> Grammar | None:
        return load_grammar(*self._folders) if self._has_intents() else None


def check(study_folder: Path, language: str) -> list[str]:
    """The faults of the understanding/ folder."""
    material, faults = Material(study_folder, language), []
    for part in ("concepts", "labels") if material.folder.is_dir() else ():
        try:
            getattr(material, part)
        except WozlineError as error:
            faults.append(str(error))
    return faults


def _lacks_a_tag(example: Labelled, cues: Cues) -> bool:
    """A grammar tags what it draws from categories, and not a "tomorrow" that a rule spells out."""
    return any(cue and tag == OUTSIDE for cue, tag in zip(cues.of(example.tokens), example.tags, strict=True))
