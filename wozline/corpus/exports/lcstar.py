"""LC-STAR's aligned bilingual XML, a file for each direction of translation."""

import shutil
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import quoteattr

from lxml import etree

from wozline.corpus.exports.model import Utterance
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import LineFiles
from wozline.corpus.sentences import align

DTD = Path(__file__).parent / "bil_corp.dtd"


def write_lcstar(selection: Selection, folder: Path) -> None:
    study, dialogs = selection.study, Counter[str]()
    with LineFiles(folder) as files:
        for dialog in selection.dialogs():
            directions = defaultdict(list)
            for turn in dialog.utterances:
                # A turn with no translation yet keeps its place in the dialog.
                expected = study.translate_to if turn.language == study.language else ()
                for target in sorted({*turn.translations, *expected}):
                    directions[turn.language, target].append(_turn(turn, target))
            for (source, target), turns in directions.items():
                if not dialogs[name := f"{source}-{target}.xml"]:
                    files.add(name, _opening(study.name, source, target))
                dialogs[name] += 1
                section = etree.Element(
                    "SEC", nsec=f"{dialogs[name]:03}", SCN=dialog.scenario, id=dialog.id, split=dialog.split
                )
                section.extend(turns)
                files.add(name, etree.tostring(section, encoding="unicode", pretty_print=True).rstrip())
        for name in dialogs:
            files.add(name, "</DOC>\n</BILINGUAL_CORPORA>")
    if dialogs:
        shutil.copyfile(DTD, folder / DTD.name)


def _opening(study: str, source: str, target: str) -> str:
    name, date = quoteattr(study), f"{datetime.now(UTC):%d/%m/%Y}"
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE BILINGUAL_CORPORA SYSTEM "{DTD.name}">
<BILINGUAL_CORPORA description="Telephone dialogs" domain={name} date="{date}">
<DOC sourcel="{source.upper()}" targetl="{target.upper()}">"""


def _turn(turn: Utterance, target: str) -> etree._Element:
    element = etree.Element(
        "SGM",
        nsegm=f"{turn.number:03}",
        SPKID=turn.speaker,
        content=turn.acoustic,
        markup=turn.markup,
        layer=turn.layer,
    )
    for position, sentence in enumerate(turn.sentences, 1):
        etree.SubElement(element, "SLSGM", position=str(position)).text = sentence
    if translated := turn.translations.get(target):
        for position, sentence in enumerate(translated.sentences, 1):
            etree.SubElement(element, "TLSGM", position=str(position), layer=translated.layer).text = sentence
    for link in translated.links if translated else align(turn.sentences, []):
        origin, translation = (" ".join(map(str, side)) or "0" for side in link)
        etree.SubElement(element, "ALIGN", origin=origin, translation=translation)
    return element
