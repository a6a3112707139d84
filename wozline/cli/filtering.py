"""Commands that write one line for each line of standard input."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import typer

from wozline.errors import WozlineError

_READ_BYTES = 1 << 16


def filter_lines(convert: Callable[[str], str], threads: int = 1) -> None:
    """A line that cannot be converted gives an empty one, so that the rest keep their places."""

    def attempt(line: bytes) -> tuple[str, str]:
        try:
            return convert(line.decode("utf-8-sig")), ""
        except UnicodeDecodeError:
            return "", "this is not UTF-8 text."
        except WozlineError as error:
            return "", str(error)

    failed = False
    with ThreadPoolExecutor(threads) as pool:
        each = pool.map if threads > 1 else map
        outcomes = (outcome for lines in _arrivals() for outcome in each(attempt, lines))
        for number, (converted, fault) in enumerate(outcomes, 1):
            if fault:
                typer.echo(f"wozline: line {number}, {fault}", err=True)
                failed = True
            sys.stdout.buffer.write(converted.encode() + b"\n")
            sys.stdout.buffer.flush()
    if failed:
        raise typer.Exit(1)


def _arrivals() -> Iterator[list[bytes]]:
    """The whole lines that have come so far. A program that waits for each answer sends one at a time."""
    begun = b""
    while chunk := sys.stdin.buffer.read1(_READ_BYTES):  # type: ignore[union-attr]
        *lines, begun = (begun + chunk).split(b"\n")
        yield lines
    if begun:
        yield [begun]
