"""Praat's TextGrid and ELAN's EAF: a file of tiers for each call, beside its audio."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from lxml import etree

from wozline.audio.g711 import RATE, SILENCE
from wozline.corpus.exports.model import Dialog
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import turn_ulaw, write_lines, write_pcm

_XSI = "http://www.w3.org/2001/XMLSchema-instance"

Span = tuple[float, float]
Tiers = dict[str, list[str]]  # a text for each span, empty where a turn has none


def write_textgrid(selection: Selection, folder: Path) -> None:
    for _, audio, spans, tiers in _annotated_calls(selection, folder):
        write_lines(audio.with_suffix(".TextGrid"), _textgrid(spans, tiers))


def write_eaf(selection: Selection, folder: Path) -> None:
    for dialog, audio, spans, tiers in _annotated_calls(selection, folder):
        document = etree.ElementTree(_eaf(dialog, audio.name, spans, tiers))
        document.write(
            str(audio.with_suffix(".eaf")), encoding="UTF-8", xml_declaration=True, pretty_print=True
        )


def _annotated_calls(selection: Selection, folder: Path) -> Iterator[tuple[Dialog, Path, list[Span], Tiers]]:
    for dialog in selection.dialogs():
        if not (turns := dialog.speech):
            continue
        # No one has cleared what the caller said outside these turns, so the rest is silence.
        ulaw = bytearray(SILENCE * max(round(turn.end * RATE) for turn in turns))
        spans: list[Span] = []
        for turn in turns:
            first = round(turn.start * RATE)
            ulaw[first : first + turn.samples] = turn_ulaw(dialog, turn)
            # A tier cannot hold spans that overlap, nor one of no length.
            start = max(first / RATE, spans[-1][1] if spans else 0)
            spans.append((start, max((first + turn.samples) / RATE, round(start + 0.001, 6))))
        audio = folder / dialog.split / f"{dialog.id}.wav"
        write_pcm(audio, bytes(ulaw))
        tiers = {"transcript": [turn.text for turn in turns], "acoustic": [turn.acoustic for turn in turns]}
        for language in sorted({language for turn in turns for language in turn.translations}):
            translated = (turn.translations.get(language) for turn in turns)
            tiers[f"translation-{language}"] = [one.text if one else "" for one in translated]
        if any(turn.labels for turn in turns):
            columns = [turn.label_columns for turn in turns]
            tiers |= {name.replace("_", "-"): [one[name] for one in columns] for name in columns[0]}
        yield dialog, audio, spans, tiers | {"layer": [turn.layer for turn in turns]}


def _textgrid(spans: list[Span], tiers: Tiers) -> Iterator[str]:
    extent = ("xmin = 0", f"xmax = {spans[-1][1]}")
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent)
    yield from ("tiers? <exists>", f"size = {len(tiers)}", "item []:")
    for number, (name, texts) in enumerate(tiers.items(), 1):
        intervals, reached = [], 0.0
        for (start, end), text in zip(spans, texts, strict=True):
            if start > reached:
                intervals.append((reached, start, ""))
            intervals.append((start, reached := end, text.replace('"', '""')))
        yield f"    item [{number}]:"
        for line in (
            'class = "IntervalTier"',
            f'name = "{name}"',
            *extent,
            f"intervals: size = {len(intervals)}",
        ):
            yield f"        {line}"
        for position, (start, end, text) in enumerate(intervals, 1):
            yield f"        intervals [{position}]:"
            yield from (
                f"            {line}" for line in (f"xmin = {start}", f"xmax = {end}", f'text = "{text}"')
            )


def _eaf(dialog: Dialog, audio: str, spans: list[Span], tiers: Tiers) -> etree._Element:
    add = etree.SubElement
    date = datetime.now(UTC).isoformat(timespec="seconds")
    root = etree.Element(
        "ANNOTATION_DOCUMENT", nsmap={"xsi": _XSI}, AUTHOR="", DATE=date, FORMAT="3.0", VERSION="3.0"
    )
    root.set(f"{{{_XSI}}}noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = add(root, "HEADER", TIME_UNITS="milliseconds")
    add(header, "MEDIA_DESCRIPTOR", MEDIA_URL=audio, RELATIVE_MEDIA_URL=f"./{audio}", MIME_TYPE="audio/x-wav")
    order = add(root, "TIME_ORDER")
    for slot, seconds in enumerate((edge for span in spans for edge in span), 1):
        add(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(round(seconds * 1000)))
    numbers = count(1)
    for name, texts in tiers.items():
        timed = name == "transcript"
        kind = (
            {"LINGUISTIC_TYPE_REF": "turn"}
            if timed
            else {"LINGUISTIC_TYPE_REF": "text", "PARENT_REF": "transcript"}
        )
        tier = add(root, "TIER", kind, TIER_ID=name, PARTICIPANT=dialog.speaker)
        for turn, text in enumerate(texts, 1):
            if timed:
                slots = {"TIME_SLOT_REF1": f"ts{2 * turn - 1}", "TIME_SLOT_REF2": f"ts{2 * turn}"}
                annotation = add(add(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", slots)
            elif text:
                annotation = add(add(tier, "ANNOTATION"), "REF_ANNOTATION", ANNOTATION_REF=f"a{turn}")
            else:
                continue
            annotation.set("ANNOTATION_ID", f"a{next(numbers)}")
            add(annotation, "ANNOTATION_VALUE").text = text
    add(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(next(numbers) - 1)
    association = "Symbolic_Association"
    add(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="turn", TIME_ALIGNABLE="true")
    add(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="text", TIME_ALIGNABLE="false", CONSTRAINTS=association)
    add(root, "CONSTRAINT", STEREOTYPE=association, DESCRIPTION="One annotation for each of its parent's")
    return root
