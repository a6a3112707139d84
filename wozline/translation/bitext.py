"""Reads sentence pairs from line-parallel, tab-separated and TMX files."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from wozline.errors import WozlineError

Pair = tuple[str, str]

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
LANGUAGE_CODE = re.compile(r"[a-z]{2}([-_][a-z]{2,4})?")


def read_parallel(source: Path, target: Path) -> list[Pair]:
    """Line `i` of `target` translates line `i` of `source`."""
    sources, targets = _lines(source), _lines(target)
    if len(_trimmed(sources)) > len(targets) or len(_trimmed(targets)) > len(sources):
        raise WozlineError(
            f"{source} has {len(sources)} lines and {target} has {len(targets)}. "
            "Each line of one must translate the same line of the other."
        )
    return _filled(zip(sources, targets, strict=False), source)


def read_tsv(path: Path, source: str, target: str) -> list[Pair]:
    """The columns that a header names by language, or "source" and "target"; else the only two."""
    rows = [(n, line.split("\t")) for n, line in enumerate(_lines(path), 1) if line.strip()]
    columns, width = (0, 1), 2
    for index, (number, cells) in enumerate(rows):
        names = [_unquoted(cell).strip().lower() for cell in cells]
        if sum(map(bool, names)) < 2:
            continue  # perhaps a title above the header
        found = _column(names, source, "source"), _column(names, target, "target")
        if found[0] is not None and found[1] is not None:
            columns, width, rows = (found[0], found[1]), len(cells), rows[index + 1 :]
        elif found != (None, None) and all(LANGUAGE_CODE.fullmatch(name) for name in names if name):
            raise WozlineError(f"{path}, line {number}: the header does not name both {source} and {target}.")
        elif index:
            raise WozlineError(f"{path}, line {rows[0][0]}: expected a sentence, a tab and its translation.")
        break
    for number, cells in rows:
        if len(cells) <= max(columns) or any(cell.strip() for cell in cells[width:]):
            raise WozlineError(
                f"{path}, line {number}: expected {width} columns split by tabs, and found {len(cells)}. "
                f'A table of more than two needs a header that names "{source}" and "{target}".'
            )
    return _filled(((_unquoted(cells[columns[0]]), _unquoted(cells[columns[1]])) for _, cells in rows), path)


def read_tmx(path: Path, source: str, target: str) -> list[Pair]:
    """The translation units that hold both languages. `en` stands for `en-GB` too."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise WozlineError(f"{path} is not well-formed XML: {error.msg}") from error
    # These hold the formatting codes of the original document, not its words.
    etree.strip_elements(root, "{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut", with_tail=False)
    pairs = []
    for unit in root.iter("{*}tu"):
        segments = unit.findall("{*}tuv/{*}seg")
        names = [(s.getparent().get(XML_LANG) or s.getparent().get("lang", "")).lower() for s in segments]
        first, second = _column(names, source), _column(names, target)
        if first is not None and second is not None:
            pairs.append(("".join(segments[first].itertext()), "".join(segments[second].itertext())))
    return _filled(pairs, f"{path} ({source} to {target})")


def _column(names: list[str], language: str, role: str | None = None) -> int | None:
    language = language.lower().replace("_", "-")
    names = [name.replace("_", "-") for name in names]
    exact = [i for i, name in enumerate(names) if name in (language, role)]
    regional = [i for i, name in enumerate(names) if name.partition("-")[0] == language.partition("-")[0]]
    return next(iter(exact + regional), None)


def _unquoted(cell: str) -> str:
    """Spreadsheets quote a cell and double the quotes inside it. Any other quote is text."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WozlineError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error
    return text.removesuffix("\n").split("\n") if text else []


def _trimmed(lines: list[str]) -> list[str]:
    return lines[: max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)]


def _filled(pairs: Iterable[Pair], origin: object) -> list[Pair]:
    tidy = ((" ".join(source.split()), " ".join(target.split())) for source, target in pairs)
    if filled := [pair for pair in tidy if all(pair)]:
        return filled
    raise WozlineError(f"{origin} holds no sentence pairs.")
