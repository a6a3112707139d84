"""Commands that write one line for each line of standard input."""

import sys
from collections.abc import Callable

import typer

from wozline.errors import WozlineError


def filter_lines(convert: Callable[[str], str]) -> None:
    """A line that cannot be converted gives an empty one, so that the rest keep their places."""
    failed = False
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            converted = convert(line.decode("utf-8-sig"))
        except (UnicodeDecodeError, WozlineError) as error:
            cause = error if isinstance(error, WozlineError) else "this is not UTF-8 text."
            typer.echo(f"wozline: line {number}, {cause}", err=True)
            converted, failed = "", True
        sys.stdout.buffer.write(converted.encode() + b"\n")
        sys.stdout.buffer.flush()
    if failed:
        raise typer.Exit(1)
