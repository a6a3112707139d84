"""Reading LC-STAR's aligned bilingual XML, as calls that have texts and no audio."""

import hashlib
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from lxml import etree

from wozline.corpus.imports.storing import IncomingCall, IncomingTurn, Text, check_text
from wozline.corpus.markup import MarkupError, escape, resolve
from wozline.corpus.sentences import Link
from wozline.corpus.texts import LAYERS
from wozline.errors import WozlineError
from wozline.translation.text import check_language


def read_lcstar(path: Path) -> Iterator[IncomingCall]:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser, base_url=path.name)
    except etree.XMLSyntaxError as error:
        raise WozlineError(f"{path} is not well-formed XML: {error.msg}") from None
    if root.tag != "BILINGUAL_CORPORA" or root.find("DOC/SEC/SGM") is None:
        raise WozlineError(
            f"{path} is not LC-STAR XML, which has its turns at BILINGUAL_CORPORA/DOC/SEC/SGM."
        )
    for document in root.iterfind("DOC"):
        source, target = (
            check_language(_given(document, name)).partition("-")[0] for name in ("sourcel", "targetl")
        )
        if source == target:
            raise WozlineError(f'{_place(document)}: the source and the target are both "{source}".')
        for section in document.iterfind("SEC[SGM]"):
            yield _call(section, source, target, f"{root.get('domain', '')} {source}")


def _call(section: etree._Element, source: str, target: str, corpus: str) -> IncomingCall:
    segments = section.findall("SGM")
    caller = next((who for one in segments if (who := _given(one, "SPKID")) != "station"), "")
    turns: dict[int, IncomingTurn] = {}
    for segment in segments:
        turn = _turn(segment, source, target)
        turn.track = "caller" if _given(segment, "SPKID") == caller else "station"
        if turns.setdefault(turn.number, turn) is not turn:
            raise WozlineError(f"{_place(segment)}: the dialog has a turn {turn.number} already.")
    # The files of each target language hold the same dialogs.
    identity = repr([source, section.get("nsec"), *(turn.texts[source].text for turn in turns.values())])
    own = section.get("id", "")
    name = (
        own
        if re.fullmatch(r"[\w-]{1,64}", own, re.ASCII)
        else f"import-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    )
    speaker = caller and f"{corpus} {caller}"
    return IncomingCall(name, source, list(turns.values()), speaker, scenario=section.get("SCN", ""))


def _turn(segment: etree._Element, source: str, target: str) -> IncomingTurn:
    sources, targets = (_sentences(segment, tag) for tag in ("SLSGM", "TLSGM"))
    layer = _layer(segment)
    transcript = (
        _markup(segment, list(sources.values())) if layer == "reviewed" else "\n".join(sources.values())
    )
    texts = {source: Text(check_text(transcript, _place(segment)), layer)}
    if targets:
        links = tuple(
            Link(_linked(link, "origin", sources), _linked(link, "translation", targets))
            for link in segment.iterfind("ALIGN")
        )
        text = check_text("\n".join(targets.values()), _place(segment))
        texts[target] = Text(text, _layer(segment.find("TLSGM")), links)
    return IncomingTurn(_number(segment, _given(segment, "nsegm")), source, texts)


def _markup(segment: etree._Element, sentences: list[str]) -> str:
    if (own := segment.get("markup")) is not None:
        try:
            if resolve(own).translation == " ".join(sentences):
                return str(own)
        except MarkupError as error:
            raise WozlineError(f"{_place(segment)}, markup, {error}") from None
    # LC-STAR puts false starts in +/.../+ or -/.../-, and names in ~...~ with _ for a space.
    content = re.sub(r"[+-]/|/[+-]", " ", segment.get("content", " ".join(sentences))).split()
    written = re.findall(r"\S+\n?", "\n".join(sentences))
    check_text(" ".join(content), _place(segment))
    pieces = []
    for _, a, b, c, d in SequenceMatcher(None, [word.strip() for word in written], content).get_opcodes():
        text, said = " ".join(written[a:b]), " ".join(content[c:d]).replace("~", "").replace("_", " ")
        same = text.split() == said.split()
        sides = (escape(text.strip()), escape(said))
        pieces.append((sides[0] if same else "/{}/{}/".format(*sides)) + "\n" * text.endswith("\n"))
    return " ".join(pieces).replace("\n ", "\n")


def _sentences(segment: etree._Element, tag: str) -> dict[int, str]:
    found = segment.findall(tag)
    texts = {
        _number(one, _given(one, "position")): " ".join("".join(one.itertext()).split()) for one in found
    }
    if len(texts) < len(found):
        raise WozlineError(f"{_place(segment)}: two {tag} have the same position.")
    return {position: text for position, text in sorted(texts.items()) if text}


def _linked(link: etree._Element, side: str, sentences: dict[int, str]) -> tuple[int, ...]:
    positions = [_number(link, one) for one in re.split(r"[\s,;]+", _given(link, side).strip())]
    order = {position: n for n, position in enumerate(sentences, 1)}
    if unknown := set(positions) - {0, *order}:
        raise WozlineError(
            f"{_place(link)}: {side} names sentence {min(unknown)}, which the turn does not have."
        )
    return tuple(order[position] for position in positions if position in order)


def _layer(element: etree._Element) -> str:
    if (layer := element.get("layer", "reviewed")) not in LAYERS:
        raise WozlineError(f'{_place(element)}: "{layer}" is not one of {", ".join(LAYERS)}.')
    return str(layer)


def _number(element: etree._Element, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise WozlineError(f'{_place(element)}: "{text}" is not a number.')
    return int(text)


def _given(element: etree._Element, attribute: str) -> str:
    if (value := element.get(attribute)) is None:
        raise WozlineError(f"{_place(element)}: {element.tag} has no {attribute}.")
    return str(value)


def _place(element: etree._Element) -> str:
    return f"{element.base}, line {element.sourceline}"
