"""Missed and split turns, on real telephone calls and on very short words."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from benchmarks.report import publish, table
from wozline.audio import g711
from wozline.audio.endpointing import Endpointer, Span
from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE, SILENCE
from wozline.config.lines import CallSettings

Interval = tuple[float, float]


def found_turns(path: Path, pause: float) -> list[Interval]:
    ulaw = SILENCE * RATE + g711.encode(read_audio(path)) + SILENCE * 3 * RATE
    endpointer = Endpointer(pause, CallSettings().max_turn_seconds)
    endpointer.listen()
    marks = endpointer.feed(ulaw, SILENCE * len(ulaw))
    return [(mark.start / RATE - 1, mark.end / RATE - 1) for mark in marks if isinstance(mark, Span)]


def marked_turns(folder: Path) -> dict[Path, list[Interval]]:
    turns = defaultdict(list)
    with (folder / "segments.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            start, end = int(row["start_ms"]) / 1000, int(row["end_ms"]) / 1000
            spoken = turns[folder / row["file"]]
            if row["text"] not in ("", "[noise]"):
                # Less than two seconds leaves no room for the other party, so the same turn goes on.
                spoken.append((spoken.pop()[0] if spoken and start - spoken[-1][1] < 2 else start, end))
    return turns


def overlap(one: Interval, other: Interval) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def count(marked: dict[Path, list[Interval]], pause: float) -> list[int]:
    pieces, extra = [], 0
    for path, turns in marked.items():
        found = found_turns(path, pause)
        pieces += [sum(overlap(turn, span) for span in found) for turn in turns]
        extra += sum(not any(overlap(turn, span) for turn in turns) for span in found)
    return [len(pieces), pieces.count(0), sum(number > 1 for number in pieces), extra]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    default = CallSettings().pause_seconds
    calls = marked_turns(data / "harper-valley")
    digits = {path: [(0.0, 9.0)] for path in (data / "digits").glob("*.wav")}
    rows: list[list[object]] = [
        ["Harper Valley", f"{pause} s" + " (default)" * (pause == default), *count(calls, pause)]
        for pause in sorted({0.5, 0.8, default, 1.2})
    ]
    rows.append(["Spoken digits", f"{default} s (default)", *count(digits, default)])
    publish(
        "endpointing",
        f"""## Finding turns

Seven channels of the Gridspace-Stanford Harper Valley calls, and 60 words of the Free Spoken Digit Dataset.
Marked segments less than 2 s apart count as one turn, so a speaker who stops for longer than the pause gives
a split. A split loses nothing: both parts are stored. An extra turn has no marked speech in it.

{table(["set", "pause", "turns", "missed", "split", "extra"], rows)}""",
    )


if __name__ == "__main__":
    main()
