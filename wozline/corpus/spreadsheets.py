"""A table as people save it: CSV with any separator, or a workbook, maybe with a title above its header."""

import csv
import io
import itertools
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from xml.etree.ElementTree import ParseError

import charset_normalizer
import openpyxl

from wozline.errors import WozlineError

MAX_BYTES = 10 * 2**20
MAX_ROWS = 50_000
MAX_COLUMNS = 200
_MAX_UNPACKED = 10 * MAX_BYTES
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # by the number that a spreadsheet shows; none is empty or ends in empty cells

    @property
    def overlong(self) -> list[int]:
        return [number for number, cells in self.rows.items() if len(cells) > len(self.header)]


def read_table(content: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header`, if there is such a row."""
    if len(content) > MAX_BYTES:
        raise WozlineError(f"it is larger than {MAX_BYTES // 2**20} MB.")
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content, is_header)
    # Windows saves CSV in its own code page unless it is told otherwise.
    text = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if text is None or "\0" in str(text):
        raise WozlineError("it is neither text nor a workbook. Save it as CSV UTF-8 or as .xlsx.")
    tables, faults = [], []
    for separator in _SEPARATORS:
        try:
            tables.append(_under_header(_records(str(text), separator), is_header))
        except WozlineError as fault:
            faults.append(fault)
    best = max(
        filter(None, tables), key=lambda table: (len(table.header), -len(table.overlong)), default=None
    )
    if best is None and faults:
        raise faults[0]
    return best


def _records(text: str, separator: str) -> Iterator[list[str]]:
    records = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    read = 0
    try:
        for record in records:
            read = records.line_num
            yield record
    except csv.Error as error:
        raise WozlineError(
            f"line {read + 1} cannot be read ({error}). Is a quotation mark left open?"
        ) from None


def _read_workbook(content: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED:
            raise WozlineError(f"it unpacks to more than {_MAX_UNPACKED // 2**20} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and other features that do not matter
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state a wrong size
                if sheet.sheet_state == "visible" and (table := _under_header(sheet.values, is_header)):
                    return table
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, ParseError):
        raise WozlineError(
            "it is no .xlsx workbook, or a damaged one. Save it again as .xlsx or CSV."
        ) from None
    return None


def _under_header(rows: Iterable[Iterable[object]], is_header: Callable[[list[str]], bool]) -> Table | None:
    filled = ((number, cells) for number, row in enumerate(rows, 1) if (cells := _cells(row)))
    header = next((cells for _, cells in itertools.islice(filled, _TITLE_ROWS) if is_header(cells)), None)
    if header is None:
        return None
    # Lists that were pasted together repeat their header.
    body = dict(
        itertools.islice(((number, cells) for number, cells in filled if cells != header), MAX_ROWS + 1)
    )
    if len(body) > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise WozlineError(f"it has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns.")
    return Table(header, body)


def _cells(row: Iterable[object]) -> list[str]:
    cells = [_as_shown(cell) for cell in itertools.islice(row, MAX_COLUMNS + 1)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _as_shown(cell: object) -> str:
    match cell:
        case None:
            return ""
        case float() if cell.is_integer():
            return str(int(cell))
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
    words = unicodedata.normalize("NFC", str(cell)).split()
    # Control and invisible characters would make equal names differ, and could drive a terminal.
    return "".join(filter(str.isprintable, " ".join(words))).strip()
