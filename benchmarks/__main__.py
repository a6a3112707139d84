"""Runs every benchmark, each in a process of its own."""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", required=True, help="the folder of public data sets")
data = parser.parse_args().data
if not data or not Path(data).is_dir():
    parser.error("name the folder of data sets, as in: make bench DATA=../data")

here = Path(__file__).parent
for path in sorted([*here.glob("[!_]*.py"), *here.glob("*/__main__.py")]):
    source = path.read_text(encoding="utf-8")
    if "ArgumentParser(" in source or '__name__ == "__main__"' in source:
        name = path.stem if path.parent == here else path.parent.name
        options = ["--data", data] if '"--data"' in source else []
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options], check=True)
