"""Which part of the corpus a speaker belongs to. They stay there however the corpus grows."""

import hashlib
from typing import Literal

Split = Literal["train", "dev", "test"]


def split_of(voice: str) -> Split:
    """`voice` is a speaker's id, or the id of a guest's call.

    A tenth each for test and dev. The hash is the same on every machine and in every run.
    """
    tenth = int.from_bytes(hashlib.sha256(voice.encode()).digest()[:8]) % 10
    return "test" if tenth == 0 else "dev" if tenth == 1 else "train"
