"""Which part of the corpus a call belongs to. It stays there however the corpus grows."""

import hashlib
from typing import Literal

Split = Literal["train", "dev", "test"]


def split_of(call: str) -> Split:
    """A tenth each for test and dev. The hash is the same on every machine and in every run."""
    tenth = int.from_bytes(hashlib.sha256(call.encode()).digest()[:8]) % 10
    return "test" if tenth == 0 else "dev" if tenth == 1 else "train"
