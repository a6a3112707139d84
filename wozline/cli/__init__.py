"""The `wozline` command: arguments and printing only.

Each command imports what it needs in its own body, so that `--help` stays quick.
"""

import gc
import importlib
import io
import os
import sys

import typer

from wozline.errors import WozlineError
from wozline.logs import start_logging

# In the order of the help page.
_SUBJECTS = (
    "station",
    "calls",
    "accounts",
    "speakers",
    "scenarios",
    "reports",
    "recognition",
    "translation",
    "grammar",
    "learning",
    "understanding",
    "transcripts",
    "review",
    "releases",
    "simulation",
    "storage",
    "operations",
)

app = typer.Typer(
    help="A telephone Wizard-of-Oz station for collecting speech corpora.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for subject in _SUBJECTS:
    app.add_typer(importlib.import_module(f"wozline.cli.{subject}").app)


def main() -> None:
    # Whatever a command writes into a study is readable by its owner only.
    os.umask(0o077)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    start_logging()
    # Imports and rows are many objects and little garbage. The default looks for it after every 700.
    gc.set_threshold(30_000, 2, 2)
    try:
        app()
    except (WozlineError, OSError) as error:
        sys.exit(f"wozline: {error}")
    except Exception as error:
        from sqlalchemy.exc import OperationalError

        if not isinstance(error, OperationalError):
            raise
        sys.exit(f"wozline: The database is away, locked or full: {error.orig}")
