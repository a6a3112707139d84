"""Reorders the recogniser's n-best lists by an n-gram model of the study's own transcripts."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, median_low
from typing import Self

from rapidfuzz.distance import Levenshtein

from wozline.protocol.hypothesis import Transcript
from wozline.translation.matching import wording
from wozline.translation.ngrams import NgramModel
from wozline.translation.text import analyse

WEIGHTS = (0, 0.05, 0.1, 0.2, 0.4, 0.7, 1)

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
        """The weight is the middle one of those that do best on `held_out`."""
        plain = cls(NgramModel.train(_tokens(text, language) for text in transcripts), language, 0)
        errors = {weight: word_error(held_out, language, replace(plain, weight=weight)) for weight in WEIGHTS}
        best = [weight for weight, error in errors.items() if error == min(errors.values())]
        return replace(plain, weight=median_low(best))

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
        tokens = [_tokens(transcript.text, self.language) for transcript in transcripts]
        # All are scored as if they had the same length, or the shortest would win.
        length = fmean(map(len, tokens)) + 1
        scores = [
            math.log(max(transcript.confidence, 1e-12))
            + self.weight * self.ngrams.log_probability(words) * length / (len(words) + 1)
            for transcript, words in zip(transcripts, tokens, strict=True)
        ]
        return tuple(transcripts[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at]))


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
