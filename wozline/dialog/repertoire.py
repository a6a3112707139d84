"""A study's prompts and dialog, read together because each names the other."""

from dataclasses import dataclass
from pathlib import Path

from wozline.dialog.script import Script, load_script
from wozline.prompts.catalogue import Catalogue, load_catalogue


@dataclass(frozen=True)
class Repertoire:
    catalogue: Catalogue
    script: Script


def load_repertoire(folder: Path) -> Repertoire:
    catalogue = load_catalogue(folder)
    return Repertoire(catalogue, load_script(folder, catalogue.audio))
