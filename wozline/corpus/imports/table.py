"""A table of transcripts: a row for each audio file, or for each turn in one."""

import logging
import re
from pathlib import Path

from wozline.config.study import Study
from wozline.corpus.exports.model import TRAITS
from wozline.corpus.imports.recordings import Recording, Segment
from wozline.corpus.spreadsheets import read_table
from wozline.errors import WozlineError

_COLUMNS = {
    "file": ("file", "file_name", "filename", "path", "audio", "audio_filepath"),
    "transcript": ("transcript", "transcription", "text", "sentence"),
    "speaker": ("speaker", "speaker_id"),
    **{name: (name,) for name in ("start", "end", "markup", *TRAITS)},
}

log = logging.getLogger(__name__)


def read_transcripts(path: Path, study: Study) -> list[Recording]:
    try:
        table = read_table(
            path.read_bytes(), lambda cells: any(_role(cell, study) == "file" for cell in cells)
        )
    except WozlineError as error:
        raise WozlineError(f"{path}: {error}") from None
    if table is None or not table.rows:
        raise WozlineError(f'{path} has no rows under a header with a column "file".')
    if table.overlong:
        raise WozlineError(
            f"{path}, row {table.overlong[0]} has more cells than the header. Is a text unquoted?"
        )
    roles = [_role(cell, study) for cell in table.header]
    for cell, role in zip(table.header, roles, strict=True):
        if role and roles.count(role) > 1:
            raise WozlineError(f'{path}: two columns give the {role}, and one is "{cell}". Keep one of them.')
        if cell and not role:
            log.warning('%s: the column "%s" is not one that import reads, and is left out', path, cell)
    recordings: dict[Path, Recording] = {}
    for number, cells in table.rows.items():
        row = {role: cell for role, cell in zip(roles, cells, strict=False) if role and cell}
        _add_row(recordings, row, path.parent, f"{path}, row {number}")
    return list(recordings.values())


def _role(header: str, study: Study) -> str | None:
    name = re.sub(r"[\s_-]+", "_", header.lower())
    if name == study.language:
        return "transcript"
    if name in study.translate_to:
        return f"translation_{name}"
    if re.fullmatch(r"translation_[a-z]{2,3}", name) and name != f"translation_{study.language}":
        return name
    return next((role for role, names in _COLUMNS.items() if name in names), None)


def _add_row(recordings: dict[Path, Recording], row: dict[str, str], folder: Path, place: str) -> None:
    audio = (folder / row.get("file", "").replace("\\", "/")).resolve()
    if not audio.is_file():
        raise WozlineError(f'{place}: there is no file "{row.get("file", "")}" in {folder}.')
    traits = {trait: row[trait] for trait in TRAITS if trait in row}
    if traits and "speaker" not in row:
        raise WozlineError(f"{place}: it gives the {', '.join(traits)} of a speaker, and no speaker.")
    recording = recordings.setdefault(audio, Recording(audio, [], row.get("speaker", ""), traits))
    if row.get("speaker", "") != recording.speaker:
        raise WozlineError(f"{place}: an earlier row gives {audio.name} another speaker. A file holds one.")
    start, end = (_seconds(row.get(edge), place) for edge in ("start", "end"))
    translations = {
        role.partition("_")[2]: text for role, text in row.items() if role.startswith("translation_")
    }
    recording.segments.append(
        Segment(place, start or 0, end, row.get("transcript", ""), row.get("markup", ""), translations)
    )


def _seconds(cell: str | None, place: str) -> float | None:
    if cell and not re.fullmatch(
        r"[0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+", re.sub(r"[eE][+-]?0?[0-9]$", "", cell)
    ):
        raise WozlineError(f'{place}: "{cell}" is not a number of seconds, such as 12.5.')
    return float(cell.replace(",", ".")) if cell else None
