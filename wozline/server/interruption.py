"""Stops a worker's job in the middle of a model's run, once its result is of no more use."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import onnxruntime

_options: ContextVar[Any] = ContextVar("options", default=None)


class Interruption:
    def __init__(self) -> None:
        self._options = onnxruntime.RunOptions()
        self._options.log_severity_level = 4  # It would log each interruption as an error.

    def interrupt(self) -> None:
        """From any thread."""
        self._options.terminate = True

    def attempt(self, job: Callable[[], None]) -> None:
        """An interrupted job ends at its next operator, so it should store its results last."""
        before = _options.set(self._options)
        try:
            job()
        except Exception:  # The runtime's errors share no narrower class.
            if not self._options.terminate:
                raise
        finally:
            _options.reset(before)


def run(session: Any, inputs: dict[str, Any]) -> list[Any]:
    return list(session.run(None, inputs, _options.get()))
