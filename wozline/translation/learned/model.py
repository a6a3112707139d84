"""A trained model, and the folder of data files that holds it."""

import hashlib
import json
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import safetensors.numpy
from pydantic import BaseModel

from wozline.errors import WozlineError
from wozline.translation.learned.corpus import Readings
from wozline.translation.learned.phrases import Phrases
from wozline.translation.ngrams import Array, Automaton
from wozline.translation.text.style import Style

FORMAT = 2
MANIFEST, WORDS, TABLES = FILES = ("model.json", "words.json", "tables.safetensors")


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


@dataclass
class Model:
    manifest: Manifest
    source_words: list[str]
    target_words: list[str]
    readings: Readings
    phrases: Phrases
    automata: list[Automaton]  # of the bilanguage, then of target words and of their classes
    arrays: dict[str, Array]

    def save(self, folder: Path) -> None:
        """The folder appears whole or not at all. It may replace a model, and nothing else."""
        check_replaceable(folder)
        tensors = self.arrays | {f"phrases.{name}": array for name, array in self.phrases._asdict().items()}
        for index, automaton in enumerate(self.automata):
            tensors |= {f"automaton{index}.{name}": array for name, array in automaton._asdict().items()}
        words = {"source": self.source_words, "target": self.target_words, "readings": vars(self.readings)}
        files = {TABLES: safetensors.numpy.save(tensors), WORDS: json.dumps(words).encode()}
        digest = hashlib.sha256(b"".join([*files.values(), self.manifest.model_dump_json().encode()]))
        manifest = self.manifest.model_copy(update={"digest": digest.hexdigest()[:12]})
        files[MANIFEST] = manifest.model_dump_json(indent=2).encode() + b"\n"

        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            draft = Path(scratch, "new")
            draft.mkdir()
            for name, content in files.items():
                (draft / name).write_bytes(content)
            if folder.exists():
                shutil.move(folder, Path(scratch, "old"))
            draft.rename(folder)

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
            arrays = safetensors.numpy.load_file(folder / TABLES)
            phrases = Phrases(*(arrays.pop(f"phrases.{name}") for name in Phrases._fields))
            automata = [
                Automaton(*(arrays.pop(f"automaton{index}.{name}") for name in Automaton._fields))
                for index in range(3)
                if f"automaton{index}.keys" in arrays
            ]
            readings = Readings(**{name: Counter(counts) for name, counts in words["readings"].items()})
            return cls(manifest, words["source"], words["target"], readings, phrases, automata, arrays)
        except (ValueError, LookupError, TypeError, FileNotFoundError, safetensors.SafetensorError) as error:
            raise WozlineError(
                f"{folder} is not a whole translation model ({error}). Train it again."
            ) from error


def check_replaceable(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(file.name not in FILES for file in folder.iterdir())):
        raise WozlineError(f"{folder} exists and is not a translation model. Name a new or empty folder.")
