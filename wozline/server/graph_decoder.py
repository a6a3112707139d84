"""Decodes one encoder output on ONNX Runtime.

A pass over the text graph costs little more for several tokens than for one, since most of it is the
reading of weights. So texts share their passes, and a mask keeps each from seeing the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from wozline.server.features import Floats
from wozline.server.greedy import Greedy, Rules
from wozline.server.interruption import run
from wozline.server.network import Step
from wozline.server.padding import Encoded
from wozline.server.warping import first_frames

Tokens = tuple[int, ...]


class _Past(NamedTuple):
    """The keys and values of some tokens, as two runs of columns in what one pass gave for all its texts."""

    tokens: list[int]
    parts: list[Floats]
    older: range = range(0)
    newer: range = range(0)

    def first(self, count: int, part: int) -> list[Floats]:
        runs = self.older[:count], self.newer[: max(0, count - len(self.older))]
        columns = [slice(each.start, each.stop) for each in runs]
        return [self.parts[part][:, each] if part % 2 else self.parts[part][:, :, each] for each in columns]


class _Read:
    """Asks for the logits after each of the last `wanted` tokens."""

    def __init__(self, past: _Past, tokens: list[int], wanted: int) -> None:
        self.past, self.tokens, self.wanted = past, tokens, wanted
        pairs = list(zip(past.tokens, tokens[:-wanted], strict=False))
        self.kept = next((place for place, (seen, token) in enumerate(pairs) if seen != token), len(pairs))
        self.new = range(self.kept, len(tokens))


@dataclass
class _Text:
    prompt: list[int]
    greedy: Greedy
    past: _Past

    def next_read(self) -> _Read:
        guess = self.greedy.guess
        return _Read(self.past, self.prompt + self.greedy.text + guess, len(guess) + 1)


class GraphDecoder:
    """Remembers each prompt's last text, so that another with the same beginning costs only the rest."""

    def __init__(self, audio_graph: Any, text_graph: Any, rules: Rules, encoded: Encoded):
        self._graph, self._rules = text_graph, rules
        audio = run(audio_graph, {"encoded": encoded.frames})
        self._audio = {f"audio{index}": part for index, part in enumerate(audio)}
        self._audio["log_counts"] = np.log(encoded.counts)
        self._blank = _Past([], audio)  # which has the right shapes
        self._pasts: dict[Tokens, _Past] = {}
        self._expected: dict[tuple[Tokens, int, Tokens], _Text] = {}

    def expect(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> None:
        past = self._pasts.get(tuple(prompt), self._blank)
        text = _Text(prompt, Greedy(self._rules, limit, forced, draft), past)
        self._expected.setdefault((tuple(prompt), limit, tuple(forced)), text)

    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        self.expect(prompt, limit, forced, draft)
        wanted = self._expected.pop((tuple(prompt), limit, tuple(forced)))
        while not wanted.greedy.done:
            texts = [text for text in (wanted, *self._expected.values()) if not text.greedy.done]
            results, _ = self._pass([text.next_read() for text in texts])
            for text, (past, logits) in zip(texts, results, strict=True):
                text.past = past
                text.greedy.take(logits)
        self._pasts[tuple(prompt)] = wanted.past
        return wanted.greedy.steps

    def align(self, prompt: list[int], tokens: list[int], frames: int) -> list[int]:
        _, attention = self._pass([_Read(self._blank, prompt + tokens, 1)])
        return first_frames(attention[:, len(prompt) - 1 :, :frames])

    def _pass(self, reads: list[_Read]) -> tuple[list[tuple[_Past, Floats]], Floats]:
        """Each read's longer past and its logits of text or its end, and where the new tokens look."""
        # Columns hold what is kept of each text, and then what is new of each.
        lengths = [read.kept for read in reads] + [len(read.new) for read in reads]
        runs = [range(*ends) for ends in pairwise([0, *accumulate(lengths)])]
        older, newer = runs[: len(reads)], runs[len(reads) :]
        owners = np.repeat([*range(len(reads))] * 2, lengths)
        visible = (owners[:, None] == owners) & np.tri(len(owners), dtype=bool)
        wanted = np.concatenate([rows[-read.wanted :] for read, rows in zip(reads, newer, strict=True)])
        inputs = {
            "tokens": np.concatenate([read.tokens[read.kept :] for read in reads]),
            "positions": np.concatenate([read.new for read in reads]),
            "wanted": wanted - newer[0].start,
            "mask": np.where(visible[newer[0].start :], np.float32(0), np.float32(-np.inf)),
        }
        for part in range(len(self._blank.parts)):
            pieces = [piece for read in reads for piece in read.past.first(read.kept, part)]
            inputs[f"past{part}"] = np.concatenate(pieces, axis=1 if part % 2 else 2)
        *parts, logits, attention = run(self._graph, inputs | self._audio)
        pasts = (_Past(read.tokens, parts, *runs) for read, *runs in zip(reads, older, newer, strict=True))
        rows = np.split(logits[:, : self._rules.end + 1], np.cumsum([read.wanted for read in reads])[:-1])
        return list(zip(pasts, rows, strict=True)), attention
