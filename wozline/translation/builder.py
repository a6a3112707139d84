"""What every process has in common that the server starts to build a model."""

import logging
import os
import sys
import threading

LOW_PRIORITY = 15


def become_builder() -> None:
    """Yields to calls, logs as the server does, and ends when the server does."""
    os.nice(LOW_PRIORITY)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("wozline").setLevel(logging.INFO)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The server holds the other end, however it comes to die.
    os._exit(1)
