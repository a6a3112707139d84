"""The log's two forms: lines for a person, and JSON for a collector.

A record may carry `facts`, which become fields. Nothing that a caller said or keyed belongs in either.
"""

import json
import logging
import os
import traceback
from datetime import UTC, datetime

FORM = "WOZLINE_LOG"


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        facts = "".join(f" {name}={value}" for name, value in getattr(record, "facts", {}).items())
        line = f"{self.formatTime(record, '%H:%M:%S')} {record.name}: {record.getMessage()}{facts}"
        return f"{line}\n{failure}" if (failure := _failure(record)) else line


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if failure := _failure(record):
            fields["failure"] = failure
        return json.dumps(fields)


def _failure(record: logging.LogRecord) -> str | None:
    """Where it failed and by what kind of error. The error's own text may quote a transcript or a code."""
    if not record.exc_info or (error := record.exc_info[1]) is None:
        return None
    cause = f": {os.strerror(error.errno)}" if isinstance(error, OSError) and error.errno else ""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__ + cause


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if os.environ.get(FORM) == "json" else _Lines())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("wozline").setLevel(logging.INFO)
