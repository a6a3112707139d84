"""Simulated callers against the hotel's automaton, over SIP."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.report import publish, table
from tests.rig.station import WOZLINE, Station
from wozline.config.study import load_study
from wozline.translation import first_use
from wozline.translation.material import Material
from wozline.understanding.first_use import study_model

SEED = 2027  # the dialog was developed on other seeds, and on another wording
NOISE = 15
DEVELOPMENT = Path(__file__).parent / "data" / "hotel-callers.dev.toml"


def simulate(station: Station, *options: object) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    command = [*WOZLINE, "simulate", station.folder, "--json", *options]
    printed = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout
    *calls, summary = map(json.loads, printed.splitlines())
    return calls, summary


def build_models(folder: Path) -> None:
    """Or the server would build them during the calls."""
    study = load_study(folder)
    study_model(folder, study.language)
    for target in study.translate_to:
        first_use.model_in_use(Material(study), (study.language, target))


def column(summary: dict[str, Any]) -> list[str]:
    def share(key: str) -> str:
        return f"{100 * summary[key] / summary['calls']:.0f} % ({summary[key]})"

    return [
        str(summary["calls"]),
        share("success"),
        share("success_by_voice"),
        f"{100 * summary['success_if_swapped']:.1f} %",
        f"{summary['partial']}, {summary['failure']}",
        str(summary["stuck"]),
        str(summary["wrong_answer_first"]),
        f"{summary['turns']:.1f}",
    ]


ROWS = [
    "Calls",
    "Task success",
    "Task success without the keypad",
    "Task success with scenarios swapped",
    "Partial, failed",
    "Stuck",
    "Got a wrong answer too",
    "Spoken turns in a call",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="a few development calls, not published")
    parser.add_argument("--at-once", type=int, default=10)
    options = parser.parse_args()
    alone, many = (1, 2) if options.tiny else (3, 50)
    wording = ["--callers", DEVELOPMENT, "--seed", 1] if options.tiny else ["--seed", SEED]
    with tempfile.TemporaryDirectory() as folder, Station(Path(folder) / "study", mode="auto") as station:
        build_models(station.folder)
        _, written = simulate(station, *wording, "--text", "--calls", 10 * many)
        station.start()
        single, _ = simulate(station, *wording, "--calls", alone)
        calls, phoned = simulate(
            station, *wording, "--noise", NOISE, "--calls", many, "--at-once", options.at_once
        )
    delays = [delay for call in single for delay in call["delays"]]
    late = sum(max(call["delays"], default=0) >= station.study.calls.recognition_seconds for call in calls)
    rows = [list(row) for row in zip(ROWS, column(phoned), column(written), strict=True)]
    rows.append(["Went on plainly, because recognition was late", str(late), "0"])
    waits = [
        [
            "1, on a clean line",
            len(delays),
            f"{statistics.median(delays):.2f} s",
            f"{max(delays):.2f} s (longest)",
        ],
        [
            f"{options.at_once}, in noise",
            round(phoned["turns"] * many),
            f"{phoned['delay_median']:.2f} s",
            f"{phoned['delay_90']:.2f} s (9 in 10)",
        ],
    ]
    section = f"""## Simulated callers

The hotel study with default settings, and the wording of its `callers.toml`. That wording is
model-written, like the dialog. It is in no training material, and the dialog was developed on another. The
voice is synthetic (Festival's `pc_diphone`). Callers hear the station perfectly, correct what it reads back,
and use the keypad when it is offered, which people will not always do.

{table(["measure", f"over SIP, white noise {NOISE} dB under the speech", "in writing"], rows)}

From the end of speech to the start of the reply, as the caller hears it, at the default pause:

{table(["calls at once", "turns", "median", "slow replies"], waits)}"""
    print(section) if options.tiny else publish("simulation", section)


if __name__ == "__main__":
    main()
