"""Finding every fault in a study before a caller does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from wozline.config.study import load_study
from wozline.dialog.repertoire import fragments_of
from wozline.dialog.script import load_script
from wozline.errors import WozlineError
from wozline.operations.simulation.wording import check_callers
from wozline.prompts.catalogue import load_catalogue
from wozline.study import sheets
from wozline.translation import material
from wozline.understanding import material as understanding

T = TypeVar("T")


def find_faults(folder: Path) -> list[str]:
    faults: list[str] = []

    def attempt(read: Callable[[], T]) -> T | None:
        try:
            return read()
        except WozlineError as error:
            faults.extend(str(error).splitlines())
            return None

    study = attempt(lambda: load_study(folder))
    if not (folder / "study.toml").exists():
        return faults
    catalogue = attempt(lambda: load_catalogue(folder))
    if script := attempt(lambda: load_script(folder, catalogue.audio if catalogue else None)):
        attempt(lambda: fragments_of(folder, script))
        attempt(lambda: check_callers(folder, script))
    if study:
        for address in (study.sip, study.phone, study.console, study.server):
            attempt(partial(address.tls, folder))
        faults += material.check(study) + sheets.check(study) + understanding.check(folder, study.language)
    return faults
