"""What a Whisper's network must do, whichever library runs it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from wozline.server.features import Floats
from wozline.server.padding import Encoded


class Step(NamedTuple):
    token: int
    probability: float
    rival: int  # the second most likely token
    rival_probability: float

    @classmethod
    def choose(cls, logits: Floats) -> "Step":
        token = int(logits.argmax())
        odds = np.exp(logits - logits[token])
        probability = 1 / float(odds.sum())
        odds[token] = 0
        rival = int(odds.argmax())
        return cls(token, probability, rival, probability * float(odds[rival]))


class Decoder(Protocol):
    """Of one encoder output."""

    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        """The greedy steps after `forced`, up to and with the end token, or until there are `limit` tokens.

        A `draft` of the text makes this quicker, and does not change the result.
        """
        ...

    def expect(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> None:
        """Says that this will be decoded, so that it may be worked on along with what is decoded before."""
        ...

    def align(self, prompt: list[int], tokens: list[int], frames: int) -> list[int]:
        """At which of the first `frames` each token starts, and the last one ends."""
        ...


class Network(Protocol):
    bands: int  # of the features
    multilingual: bool

    def encode(self, features: Floats, hurried: bool) -> Floats:
        """`hurried` may spend more CPU time, on more cores, to be done sooner."""
        ...

    def decoder(self, encoded: Encoded) -> Decoder: ...
