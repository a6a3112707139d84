"""Reorders the recogniser's n-best lists by an n-gram model of the study's own transcripts."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from rapidfuzz.distance import Levenshtein

from wozline.protocol.hypothesis import Transcript
from wozline.translation.matching import wording
from wozline.translation.ngrams import NgramModel
from wozline.translation.text import analyse

WEIGHTS = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)

Example = tuple[Sequence[Transcript], str]  # an n-best list, and what was really said


def rescoring_task(language: str) -> str:
    return f"transcripts-{language}"


@dataclass(frozen=True)
class Rescorer:
    ngrams: NgramModel
    language: str
    weight: float

    @classmethod
    def train(cls, transcripts: Iterable[str], language: str, held_out: Sequence[Example]) -> Self:
        """The weight is the smallest of those that do best on `held_out`."""
        plain = cls(NgramModel.train(_tokens(text, language) for text in transcripts), language, 0)
        weighted = (replace(plain, weight=weight) for weight in WEIGHTS)
        return min(weighted, key=lambda rescorer: word_error(held_out, language, rescorer))

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = json.loads((folder / "rescorer.json").read_bytes())
        return cls(NgramModel.load(folder / "ngrams.safetensors"), settings["language"], settings["weight"])

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self.ngrams.save(folder / "ngrams.safetensors")
        (folder / "rescorer.json").write_text(json.dumps({"language": self.language, "weight": self.weight}))

    def rescore(self, transcripts: Sequence[Transcript]) -> tuple[Transcript, ...]:
        """Each keeps the recogniser's confidence, so the first order can be told from the stored list."""
        return tuple(sorted(transcripts, key=self._score, reverse=True))

    def _score(self, transcript: Transcript) -> float:
        tokens = _tokens(transcript.text, self.language)
        fluency = self.ngrams.log_probability(tokens) / (len(tokens) + 1)
        return math.log(max(transcript.confidence, 1e-9)) + self.weight * fluency


def word_error(examples: Sequence[Example], language: str, rescorer: Rescorer | None) -> float:
    """In percent. Case, punctuation, fillers and the spelling of numbers do not count."""
    errors = words = 0
    for heard, said in examples:
        best = rescorer.rescore(heard)[0] if rescorer else max(heard, key=lambda one: one.confidence)
        reference = wording(said, language).split()
        errors += Levenshtein.distance(wording(best.text, language).split(), reference)
        words += len(reference)
    return 100 * errors / max(words, 1)


def _tokens(text: str, language: str) -> list[str]:
    return [token for token in analyse(text, language).tokens if re.search(r"\w", token)]
