"""Writes each benchmark's figures into its own section of docs/benchmarks.md."""

import os
import platform
import re
import sys
from pathlib import Path

import psutil

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = round(psutil.virtual_memory().total / 2**30)
    processor = named[1] if named else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {memory} GiB, Python {platform.python_version()}"


def table(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(name: str, markdown: str) -> None:
    """Print a benchmark's section, which starts with its own `##` heading, and put it on the page."""
    print(markdown)
    data = " --data DATA" if any(word.startswith("--data") for word in sys.argv) else ""
    footer = f"Command: `python -m benchmarks.{name}{data}`. Hardware: {hardware()}."
    section = f"<!-- {name} -->\n{markdown.strip()}\n\n{footer}\n<!-- /{name} -->\n"
    page = PAGE.read_text(encoding="utf-8")
    old = re.search(rf"<!-- {name} -->\n.*<!-- /{name} -->\n", page, re.DOTALL)
    PAGE.write_text(page.replace(old[0], section) if old else f"{page}\n{section}", encoding="utf-8")
