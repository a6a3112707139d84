"""The data card: a README.md that says what the folder holds and who vouches for its text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from wozline.corpus.exports.formats import FORMATS
from wozline.corpus.exports.selection import Selection
from wozline.corpus.texts import LAYERS

_BAR = 30


def data_card(
    selection: Selection, name: str | None, folders: Mapping[str, str], figures: dict[str, Any]
) -> str:
    """`folders` gives each format's place in the release."""
    return "\n\n".join(_blocks(selection, name, folders, figures)) + "\n"


def _blocks(
    selection: Selection, name: str | None, folders: Mapping[str, str], figures: dict[str, Any]
) -> Iterator[str]:
    yield f"# {_literal(selection.study.name)}" + (f", release {name}" if name else "")
    yield (
        f"Telephone speech (8 kHz, mono) and its texts, exported by wozline on {datetime.now(UTC):%Y-%m-%d}. "
        "Every speaker consented, and is known here by a pseudonym. Synthetic callers are left out. "
        f"Pilot calls are {'included' if selection.include_pilot else 'left out'}, "
        f"and unreviewed turns are {'included' if selection.include_unreviewed else 'left out'}."
    )
    yield _table(
        ["folder", "holds"], ([f"`{place}/`", FORMATS[one].description] for one, place in folders.items())
    )
    if name:
        yield "`wozline verify FOLDER`, or `sha256sum --check SHA256SUMS`, shows whether a file has changed."

    yield "## Size"
    yield _table(
        ["split", *figures["splits"]["all"]],
        ([split, *row.values()] for split, row in figures["splits"].items()),
    )
    yield (
        "Words are counted as they were said, without noises. Hours are those of the callers' turns. "
        "Each call of a guest counts as a speaker. A format holds the turns that it can: those with audio, "
        "or those with a translation."
    )
    for trait, counts in figures["speakers"].items():
        yield (
            f"Speakers by {trait}: "
            + ", ".join(f"{_literal(value)} ({n})" for value, n in counts.items())
            + "."
        )

    yield "## Who made the text"
    yield _table(
        [
            "turns",
            "machine-made, unchecked",
            "by a wizard or an earlier corpus, unreviewed",
            "reviewed by a person",
        ],
        ([text, *(counts.get(layer, 0) for layer in LAYERS)] for text, counts in figures["layers"].items()),
    )
    yield (
        "Formats with room for it give each text's `layer`: machine, wizard or reviewed. An unreviewed "
        "acoustic transcript is derived from the written one, so it lacks hesitations. Sentences are aligned "
        "automatically, unless an imported corpus gave their alignment. Pronunciations that no one reviewed "
        "come from rules."
    )

    yield "## Overlap with the training split"
    yield (
        "A speaker's split follows from their pseudonym, so it is the same in every release. "
        "A guest who called twice cannot be told from two guests. Case and punctuation are ignored here."
    )
    yield _table(
        ["split", "sentences", "also in train", "speakers also in train"],
        (
            [
                split,
                row["sentences"],
                f"{row['in_train']} ({row['in_train'] / (row['sentences'] or 1):.1%})",
                row["speakers_in_train"],
            ]
            for split, row in figures["overlap"].items()
        ),
    )

    for title, bins in figures["histograms"].items():
        most = max(one["count"] for one in bins)
        bars = (
            f"{b['from']:>5} to <{b['below']:<5} {b['count']:>7} {'█' * round(_BAR * b['count'] / most)}"
            for b in bins
        )
        yield f"## {title}\n\n```\n" + "\n".join(map(str.rstrip, bars)) + "\n```"


def _table(header: list[str], rows: Iterable[list[Any]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", " ".join(text.split()))
