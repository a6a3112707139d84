"""The one kind of error that users are shown without a traceback."""

import difflib
from collections.abc import Iterable


class WozlineError(Exception):
    """A fault that the user can mend. Its message says where, what, and what to do."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known name is close."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
