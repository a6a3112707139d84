"""A researcher's list of speakers, with what points to a person set apart from what may be exported."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from wozline.config.speakers import PrivacySettings
from wozline.corpus.spreadsheets import Table, read_table
from wozline.errors import WozlineError

Use = Literal["name", "attribute", "private", "dropped"]

MAX_CELL = 1000
_FAULTS_SHOWN = 20
_WORDS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("columns.toml").read_text("utf-8"))
_PHONE_NUMBER = re.compile(r"(\+|00)\d[\d ()./-]{7,}")
_FAILED_FORMULA = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_ADDRESS_OR_LONG_NUMBER = re.compile(r"@|(\d\D?){6}")


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    values: dict[str, str]  # by column, of those that are kept and filled in


@dataclass(frozen=True)
class SpeakerList:
    uses: dict[str, Use]
    rows: list[Row]
    notices: list[str]


def read_list(content: bytes, privacy: PrivacySettings, private: Collection[str]) -> SpeakerList:
    """Columns that an earlier list made `private` stay so."""
    table = read_table(content, lambda cells: any(_column(cell) in _WORDS["name"] for cell in cells))
    if table is None:
        raise WozlineError('it has no column headed "name".')
    columns = [_column(cell) for cell in table.header]
    records = {
        number: {column: cell for column, cell in zip(columns, cells, strict=False) if column and cell}
        for number, cells in table.rows.items()
    }
    private = {*private, *map(_column, privacy.identifying)}
    uses = {
        column: _use(column, [record.get(column, "") for record in records.values()], privacy, private)
        for column in filter(None, columns)
    }
    names = [next(column for column in _WORDS["name"] if column in uses)]
    names += [column for column in uses if column in _WORDS["surname"]]
    uses |= dict.fromkeys(names, "name")
    kept = {column for column, use in uses.items() if use in ("attribute", "private")}
    rows, notices = [], []
    first_rows: dict[tuple[tuple[str, str], ...], int] = {}
    for number, record in records.items():
        name = " ".join(record[column] for column in names if column in record)
        if _column(name) in _WORDS["total"]:
            notices.append(f'Row {number} ("{name}") is taken for a row of sums, and left out.')
        elif (first := first_rows.setdefault(tuple(record.items()), number)) == number or not name:
            rows.append(
                Row(number, name, {column: cell for column, cell in record.items() if column in kept})
            )
        else:
            notices.append(
                f"Row {number} repeats row {first} ({name}), and counts once. "
                "If they are two people, add a column that tells them apart."
            )
    refuse(list(_faults(table, columns, rows)))
    return SpeakerList(uses, rows, notices)


def refuse(faults: list[str]) -> None:
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN} more."] if len(faults) > _FAULTS_SHOWN else []
        raise WozlineError("\n".join(faults[:_FAULTS_SHOWN] + more))


def _column(heading: str) -> str:
    return " ".join(heading.casefold().replace("_", " ").strip(":*").split())


def _use(column: str, cells: list[str], privacy: PrivacySettings, private: Collection[str]) -> Use:
    def headed(kind: str) -> bool:
        return any(fnmatchcase(word, known) for word in re.findall(r"\w+", column) for known in _WORDS[kind])

    # "Phone type: mobile" describes the line, and is no number.
    long_numbers = any(map(_ADDRESS_OR_LONG_NUMBER.search, cells))
    if (headed("phone") and long_numbers) or any(map(_PHONE_NUMBER.fullmatch, cells)):
        return "private" if privacy.keep_phone_numbers else "dropped"
    return "private" if long_numbers or column in private or headed("identifying") else "attribute"


def _faults(table: Table, columns: list[str], rows: list[Row]) -> Iterator[str]:
    for column, count in Counter(filter(None, columns)).items():
        if count > 1:
            yield f'{count} columns are headed "{column}".'
    if not rows:
        yield "it has a header, and no speakers under it."
    for number in table.overlong:
        yield (
            f'row {number} has "{table.rows[number][-1][:40]}" beyond the last headed column. '
            "Head that column, or put quotes around a value that holds the separator."
        )
    for row in rows:
        if not any(map(str.isalnum, row.name)):
            yield f"row {row.number} has no name."
        elif failed := next(filter(_FAILED_FORMULA.fullmatch, table.rows[row.number]), None):
            yield f"row {row.number} holds {failed}, where a formula has failed."
        elif max(map(len, table.rows[row.number])) > MAX_CELL:
            yield f"row {row.number} has a value of more than {MAX_CELL} characters."
