"""A trained model, and the folder of data files that holds it."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import safetensors.numpy
from pydantic import BaseModel

from wozline.errors import WozlineError
from wozline.translation.folders import replacing
from wozline.understanding.classifier import Classifier
from wozline.understanding.concepts import Concepts
from wozline.understanding.tagger import Tagger

FORMAT = 4
MANIFEST, FEATURES, WEIGHTS, TAGGER = (
    "understanding.json",
    "features.json",
    "types.safetensors",
    "concepts.crf",
)
TRANSLATORS = "translators"


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    language: str  # of the sentences that it learned from
    labels: list[str]
    answers: Sequence[str] = ()  # the labels that are short answers rather than call types
    concepts: Concepts
    digest: str = ""  # of the other files: CRFsuite would crash on a damaged one


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    classifier: Classifier
    tagger: Tagger
    translators: Sequence[Path] = ()  # into its language, from the one that it is ported to

    def save(self, folder: Path) -> None:
        """It may replace a model, and nothing else."""
        check_replaceable(folder)
        with replacing(folder) as draft:
            self._write(draft)

    def _write(self, folder: Path) -> None:
        arrays = {name: array for name, array in vars(self.classifier).items() if name != "rows"}
        parts = json.dumps(list(self.classifier.rows)).encode(), safetensors.numpy.save(arrays)
        contents = (*parts, self.tagger.weights)
        for name, content in zip((FEATURES, WEIGHTS, TAGGER), contents, strict=True):
            (folder / name).write_bytes(content)
        for number, translator in enumerate(self.translators, 1):
            shutil.copytree(translator, folder / TRANSLATORS / str(number))
        manifest = self.manifest.model_copy(update={"digest": _digest(contents)})
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).is_file():
            raise WozlineError(f"{folder} is not an understanding model: it has no {MANIFEST}.")
        try:
            manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
            contents = [(folder / name).read_bytes() for name in (FEATURES, WEIGHTS, TAGGER)]
            whole = (manifest.format, manifest.digest) == (FORMAT, _digest(contents))
        except (ValueError, FileNotFoundError):
            whole = False
        if not whole:
            raise WozlineError(f"{folder} is damaged, or from another version of wozline. Train it again.")
        rows = {name: row for row, name in enumerate(json.loads(contents[0]))}
        classifier = Classifier(rows, **safetensors.numpy.load(contents[1]))
        translators = sorted(folder.glob(f"{TRANSLATORS}/*/"))
        return cls(
            manifest, classifier, Tagger(contents[2], manifest.concepts, manifest.language), translators
        )


def check_replaceable(folder: Path) -> None:
    if folder.exists():
        names = {file.name for file in folder.iterdir()} - {TRANSLATORS} if folder.is_dir() else None
        if names != {MANIFEST, FEATURES, WEIGHTS, TAGGER} and (names is None or any(folder.iterdir())):
            raise WozlineError(f"{folder} exists and is no understanding model. Name a new or empty folder.")


def _digest(contents: Sequence[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]
