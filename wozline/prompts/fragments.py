"""The recordings that sentences with values are joined from. Unlike prompts, wizards never see them."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from wozline.errors import WozlineError
from wozline.prompts.catalogue import converted

FOLDER = "fragments"
_LONGEST_NAME = 50


def file_stem(text: str) -> str:
    name = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", text.lower())))
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[:_LONGEST_NAME]}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def recordings(folder: Path) -> dict[str, os.DirEntry[str]]:
    """By their stems. Of two files with one stem, the later is taken."""
    files = list(os.scandir(folder / FOLDER)) if (folder / FOLDER).is_dir() else []
    files.sort(key=lambda file: file.stat().st_mtime_ns)
    return {unicodedata.normalize("NFC", file.name.rpartition(".")[0]): file for file in files}


def missing_fragments(folder: Path, texts: Iterable[str]) -> dict[Path, str]:
    files = recordings(folder)
    return {
        folder / FOLDER / f"{file_stem(text)}.flac": text for text in texts if file_stem(text) not in files
    }


def load_fragments(folder: Path, texts: Iterable[str]) -> dict[str, bytes]:
    """Each text's µ-law. Quick when called again: only files that changed are read anew."""
    files, audio, faults = recordings(folder), {}, []
    for text in texts:
        if file := files.get(file_stem(text)):
            try:
                audio[text] = converted(file.path, (file.stat().st_mtime_ns, file.stat().st_size))
            except WozlineError as error:
                faults.append(f'"{text}" cannot be played: {error}')
        else:
            faults.append(
                f'"{text}" has no recording. Save one as {FOLDER}/{file_stem(text)}.wav, '
                "or run `wozline fragments DIR --synthesise`."
            )
    if faults:
        raise WozlineError("\n".join(f"requests.toml: {fault}" for fault in faults))
    return audio
