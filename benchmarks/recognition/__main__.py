import argparse
from pathlib import Path

from benchmarks.recognition import cost, latency, load, vocabulary
from benchmarks.report import publish

PARTS = {
    "cost": lambda options: cost.measure(options.data, options.half, options.files),
    "vocabulary": lambda options: vocabulary.measure(options.half, options.files),
    "latency": lambda options: latency.measure(options.half, min(24, options.files)),
    "load": lambda options: load.measure(options.half, min(24, options.files)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Recognition beside faster-whisper.")
    parser.add_argument("--data", type=Path, help="a folder with harper-valley and digits, for more voices")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS, help="latency and load need quiet")
    parser.add_argument("--half", choices=("tune", "report"), default="report", help="tune is not published")
    parser.add_argument("--files", type=int, default=40, help="for each language and condition")
    options = parser.parse_args()
    for part in options.only:
        markdown = PARTS[part](options)
        if options.half == "report":
            publish(f"recognition --only {part}", markdown)
        else:
            print(markdown)
