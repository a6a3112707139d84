"""The icons on cards: the study's own SVG files, then Lucide's. Only their shapes are kept."""

import functools
import re
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from lxml import etree

from wozline.errors import WozlineError, did_you_mean

LUCIDE = Path(__file__).parent / "lucide" / "icons.svg"
MOST_BYTES = 50_000

_SVG = "http://www.w3.org/2000/svg"
_SHAPES = {"g", "path", "circle", "ellipse", "rect", "line", "polyline", "polygon"}
_UNSEEN = {"title", "desc", "metadata", "defs"}
_PAINT = re.compile(r"(fill|stroke)(-[a-z]+)?|opacity")
_GEOMETRY = re.compile(r"[cr]?[xy][12]?|[dr]|width|height|points|transform")


class Icon(NamedTuple):
    shapes: str  # centred on the origin
    size: float


class Icons:
    def __init__(self, study_folder: Path) -> None:
        files = (study_folder / "icons").glob("*")
        self._unread = {path.stem.lower(): path for path in files if path.suffix.lower() == ".svg"}
        self._read = dict(_lucide())

    def __getitem__(self, name: str) -> Icon:
        if name in self._unread:
            self._read[name] = _read_icon(self._unread[name])
            del self._unread[name]
        if name not in self._read:
            hint = did_you_mean(name, [*self._read, *self._unread])
            raise WozlineError(f'there is no icon "{name}".{hint} A study may add it as icons/{name}.svg.')
        return self._read[name]


@functools.cache
def _lucide() -> dict[str, Icon]:
    symbols = etree.fromstring(LUCIDE.read_bytes())
    for symbol in symbols:
        symbol.attrib.update({"fill": "none", "stroke": "currentColor"})
    return {symbol.get("id"): _icon(symbol) for symbol in symbols}


def _read_icon(path: Path) -> Icon:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is larger than {MOST_BYTES:,} bytes.")
        return _icon(etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False)))
    except (ValueError, etree.XMLSyntaxError) as error:
        raise WozlineError(f"icons/{path.name} cannot be used: {error}") from None


def _icon(root: etree._Element) -> Icon:
    box = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()]
    if len(box) != 4 or not min(box[2:]) > 0:
        raise ValueError("it needs a viewBox.")
    left, top, width, height = box
    paint = {key: value for key, value in _attributes(root).items() if _PAINT.fullmatch(key)}
    # A line icon takes the card's own weight of line.
    if paint.get("stroke") == "currentColor":
        paint.pop("stroke-width", None)
    centred = paint | {"transform": f"translate({-left - width / 2:g} {-top - height / 2:g})"}
    return Icon(_element("g", centred, root), max(width, height))


def _element(tag: str, attributes: dict[str, str], parent: etree._Element) -> str:
    children = ""
    for child in parent.iterchildren(etree.Element):
        name = etree.QName(child)
        if name.namespace in (_SVG, None) and name.localname not in _UNSEEN:
            if name.localname not in _SHAPES:
                raise ValueError(f"it holds <{name.localname}>. Save it as plain shapes and paths.")
            children += _element(name.localname, _attributes(child), child)
    written = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{tag}{written}>{children}</{tag}>" if children else f"<{tag}{written}/>"


def _attributes(element: etree._Element) -> dict[str, str]:
    """Pages allow no inline style, so what an editor wrote there becomes attributes."""
    styled = re.findall(r"([a-z-]+)\s*:\s*([^;]+)", element.get("style", ""))
    given = dict([*element.items(), *styled])
    kept = {key: value for key, value in given.items() if _PAINT.fullmatch(key) or _GEOMETRY.fullmatch(key)}
    if any("url(" in value.lower() or "\\" in value for value in kept.values()):
        raise ValueError("it paints with a gradient or a pattern. Use plain colours.")
    return kept
