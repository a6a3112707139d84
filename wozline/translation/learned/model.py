"""A trained model, and the folder of data files that holds it."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from wozline.errors import WozlineError
from wozline.translation.folders import replacing
from wozline.translation.learned.corpus import Readings
from wozline.translation.learned.phrases import Phrases
from wozline.translation.ngrams import Array, Scorer
from wozline.translation.text.style import Style

FORMAT = 4
MANIFEST, WORDS = "model.json", "words.json"


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    engine: Literal["loglinear", "transducer"]
    source: str
    target: str
    digest: str = ""  # of the rest of the model, which it names
    style: Style
    reach: int
    weights: dict[str, float]
    reranker: dict[str, float] = {}
    arrays: list[str] = []  # each is a .npy file


@dataclass
class Model:
    manifest: Manifest
    source_words: list[str]
    target_words: list[str]
    readings: Readings
    phrases: Phrases
    scorer: Scorer  # n-grams of the bilanguage, then of target words and of their classes
    arrays: dict[str, Array]

    def save(self, folder: Path) -> None:
        """It may replace a model, and nothing else."""
        check_replaceable(folder)
        with replacing(folder) as draft:
            self._write(draft)

    def _write(self, folder: Path) -> None:
        arrays = self.arrays | {f"phrases.{name}": array for name, array in self.phrases._asdict().items()}
        arrays |= {f"ngrams.{name}": array for name, array in self.scorer._asdict().items()}
        words = {"source": self.source_words, "target": self.target_words, "readings": vars(self.readings)}
        (folder / WORDS).write_text(json.dumps(words), encoding="utf-8")
        digest = hashlib.sha256(self.manifest.model_dump_json().encode() + (folder / WORDS).read_bytes())
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", np.ascontiguousarray(array), allow_pickle=False)
            digest.update(array.tobytes())
        manifest = self.manifest.model_copy(
            update={"digest": digest.hexdigest()[:12], "arrays": list(arrays)}
        )
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).is_file():
            raise WozlineError(f"{folder} is not a translation model: it has no {MANIFEST}.")
        try:
            stated = json.loads((folder / MANIFEST).read_bytes())
            if stated["format"] != FORMAT:
                raise WozlineError(
                    f"{folder} is a model of format {stated['format']}, "
                    f"and this version reads format {FORMAT}. Train it again."
                )
            manifest = Manifest.model_validate(stated)
            words = json.loads((folder / WORDS).read_bytes())
            # Mapped files cost memory only as they are read, and processes share it.
            arrays = {
                name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c", allow_pickle=False))
                for name in manifest.arrays
            }
            phrases = Phrases(*(arrays.pop(f"phrases.{name}") for name in Phrases._fields))
            scorer = Scorer(*(arrays.pop(f"ngrams.{name}") for name in Scorer._fields))
            readings = Readings(**{name: Counter(counts) for name, counts in words["readings"].items()})
            return cls(manifest, words["source"], words["target"], readings, phrases, scorer, arrays)
        except (ValueError, LookupError, TypeError, EOFError, FileNotFoundError) as error:
            raise WozlineError(
                f"{folder} is not a whole translation model ({error}). Train it again."
            ) from error


def check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    others = {file.name for file in folder.iterdir() if file.suffix != ".npy"} if folder.is_dir() else None
    if others != {MANIFEST, WORDS} and (others is None or any(folder.iterdir())):
        raise WozlineError(f"{folder} exists and is not a translation model. Name a new or empty folder.")
