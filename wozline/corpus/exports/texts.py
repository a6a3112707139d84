"""TMX, plain bitext, text for language models, and labelled sentences."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from lxml import etree

from wozline.corpus.exports.model import Dialog, Utterance
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import LineFiles
from wozline.corpus.markup import is_noise
from wozline.translation.bitext import XML_LANG


def write_bitext(selection: Selection, folder: Path) -> None:
    with LineFiles(folder) as files:
        for dialog, turn, target, pair in _pairs(selection):
            for language, text in zip((turn.language, target), pair, strict=True):
                files.add(f"{dialog.split}.{turn.language}-{target}.{language}", text)


def write_tmx(selection: Selection, folder: Path) -> None:
    opened = set()
    with LineFiles(folder) as files:
        for dialog, turn, target, pair in _pairs(selection):
            if (name := f"{turn.language}-{target}.tmx") not in opened:
                opened.add(name)
                files.add(name, _tmx_opening(turn.language))
            unit = etree.Element("tu")
            layers = {"source-layer": turn.layer, "target-layer": turn.translations[target].layer}
            for kind, value in ({"turn": turn.id, "split": dialog.split} | layers).items():
                etree.SubElement(unit, "prop", type=f"x-{kind}").text = value
            for language, text in zip((turn.language, target), pair, strict=True):
                etree.SubElement(etree.SubElement(unit, "tuv", {XML_LANG: language}), "seg").text = text
            files.add(name, etree.tostring(unit, encoding="unicode"))
        for name in opened:
            files.add(name, "</body>\n</tmx>")


def write_language_model_text(selection: Selection, folder: Path) -> None:
    with LineFiles(folder) as files:
        for dialog in selection.dialogs():
            for turn in dialog.utterances:
                if turn.track == "caller" and (words := [word for word in turn.words if not is_noise(word)]):
                    files.add(f"{dialog.split}.{turn.language}.txt", " ".join(words))


def write_labels(selection: Selection, folder: Path) -> None:
    """As `wozline train understanding` reads them."""
    opened = set()
    with LineFiles(folder) as files:
        for dialog in selection.dialogs():
            for turn in dialog.utterances:
                if turn.labels and (example := turn.labels.example(turn.language)).tokens:
                    if (name := f"{dialog.split}.{turn.language}.tsv") not in opened:
                        opened.add(name)
                        files.add(name, "intent\ttokens\ttags\tlayer\tturn")
                    cells = example.intent, " ".join(example.tokens), " ".join(example.tags)
                    files.add(name, "\t".join((*cells, turn.labels.layer, turn.id)))


def _pairs(selection: Selection) -> Iterator[tuple[Dialog, Utterance, str, tuple[str, str]]]:
    for dialog in selection.dialogs():
        for turn in dialog.utterances:
            for target in turn.translations:
                yield from ((dialog, turn, target, pair) for pair in turn.pairs(target))


def _tmx_opening(source: str) -> str:
    header = {
        "creationtool": "wozline",
        "creationtoolversion": version("wozline"),
        "segtype": "sentence",
        "o-tmf": "wozline",
        "adminlang": "en",
        "srclang": source,
        "datatype": "plaintext",
    }
    element = etree.tostring(etree.Element("header", header), encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n{element}\n<body>'
