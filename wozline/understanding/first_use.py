"""The model that is built when first needed, from a study's grammar and its understanding/ folder.

The server runs this module as a process of its own.
"""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from wozline.errors import WozlineError
from wozline.translation.builder import become_builder
from wozline.translation.cache import CachedModel
from wozline.translation.grammar import STARTER_GRAMMAR, Labelled
from wozline.translation.store import ModelStore
from wozline.understanding.material import ANSWERS, Material
from wozline.understanding.model import FORMAT, Model

STARTER_STUDY = STARTER_GRAMMAR.parent

log = logging.getLogger("wozline.understanding")


def task_of(language: str) -> str:
    return f"understanding-{language}"


def existing_model(material: Material, data: Path) -> Path | None:
    """The study's retrained model, or else that of its files. Nothing is built."""
    return ModelStore(data).current(task_of(material.language)) or _cached(material).existing()


def model_in_use(study_folder: Path, language: str, data: Path) -> Path:
    """Builds it if need be."""
    return ModelStore(data).current(task_of(language)) or study_model(study_folder, language)


def study_model(study_folder: Path, language: str) -> Path:
    """The model of the study's files, without its corpus. Builds it if need be."""
    material = Material(study_folder, language)

    def write(out: Path) -> None:
        log.info("Building the %s model. This happens once.", task_of(language))
        build(material).save(out)

    return _cached(material).existing() or _cached(material).build(write)


def build(material: Material, corrected: Sequence[Labelled] = ()) -> Model:
    examples, generated = [*corrected, *material.examples], material.generated()
    if not examples and not generated:
        raise WozlineError(
            f'{material.folder.parent} has no labelled sentences in "{material.language}": '
            f"no grammar with intent=NAME, and no understanding/{material.language}.tsv."
        )
    from wozline.understanding.training import train  # scikit-learn is slow to import

    return train(
        examples, material.language, generated=generated, concepts=material.concepts, answers=ANSWERS
    )


def _cached(material: Material) -> CachedModel:
    return CachedModel("understanding", material.language, f"{material.digest} {FORMAT}")


def main(folder: str, language: str) -> None:
    become_builder()
    try:
        study_model(Path(folder), language)
    except (WozlineError, OSError) as error:
        log.error("The %s model cannot be built: %s", task_of(language), error)


if __name__ == "__main__":
    main(*sys.argv[1:])
