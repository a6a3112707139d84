"""Greedy decoding of one encoder output: on ONNX Runtime where the model has graphs for it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import ctranslate2
import numpy as np
import onnxruntime

from wozline.server.features import Floats
from wozline.server.padding import Encoded

AUDIO_GRAPH, TEXT_GRAPH = "decoder-audio.onnx", "decoder-text.onnx"
HEAD_SIZE = 64  # in every Whisper
_LONGEST_GUESS = 12  # tokens of a draft checked in one pass


def batch_of(matrix: Floats) -> Any:
    """A matrix as CTranslate2 takes it."""
    return ctranslate2.StorageView.from_array(matrix[None])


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
    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        """The steps after `forced`, up to and with the end token, or until the text has `limit` tokens.

        A `draft` of the text makes this quicker, and does not change the result.
        """
        ...


class PlainDecoder:
    """CTranslate2's decoder, for a GPU and for folders that were converted elsewhere."""

    def __init__(self, model: Any, encoded: Encoded, specials: list[int]):
        self._model = model
        self._encoded = batch_of(encoded.expanded())
        self._specials = specials

    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        (result,) = self._model.generate(
            self._encoded,
            [[*prompt, *forced]],
            beam_size=1,
            max_length=limit + max(limit, len(prompt)),  # The text gets half of this at most.
            suppress_tokens=[-1, *self._specials],
            return_logits_vocab=True,
        )
        rows = result.logits[0][len(forced) : limit]
        return [Step.choose(np.array(row.to_device(ctranslate2.Device.cpu)).ravel()) for row in rows]


class Graphs:
    def __init__(self, folder: Path, end: int):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # An arena would keep the longest turn's memory for good.
        self.audio, self.text = (
            onnxruntime.InferenceSession(folder / name, options, providers=["CPUExecutionProvider"])
            for name in (AUDIO_GRAPH, TEXT_GRAPH)
        )
        config = json.loads((folder / "config.json").read_bytes())
        self.end = end
        self.never = [token for token in config["suppress_ids"] if token < end]
        self.never_first = self.never + [token for token in config["suppress_ids_begin"] if token <= end]


class GraphDecoder:
    """Remembers its last text, so that another with the same beginning costs only the rest."""

    def __init__(self, graphs: Graphs, encoded: Encoded):
        self._graphs = graphs
        audio = graphs.audio.run(None, {"encoded": encoded.frames})
        self._audio = {f"audio{index}": part for index, part in enumerate(audio)}
        self._audio["log_counts"] = np.log(encoded.counts)
        self._seen: list[int] = []
        self._past: list[Floats] = audio  # the right shapes, once they are cut to no length

    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        text, steps = list(forced), []
        while len(text) < limit:
            guess = _continuation(draft, text)[: min(_LONGEST_GUESS, limit - len(text) - 1)]
            rows = self._logits(prompt + text + guess, len(guess) + 1)
            for logits, guessed in zip(rows, [*guess, None], strict=True):
                logits[self._graphs.never if text else self._graphs.never_first] = -np.inf
                steps.append(step := Step.choose(logits))
                if step.token == self._graphs.end:
                    return steps
                text.append(step.token)
                if step.token != guessed:
                    break
        return steps

    def _logits(self, tokens: list[int], count: int) -> Floats:
        """What follows each of the last `count` tokens: text or its end, never a special token."""
        kept = 0
        while kept < min(len(self._seen), len(tokens) - count) and self._seen[kept] == tokens[kept]:
            kept += 1
        new = len(tokens) - kept
        inputs = {
            "tokens": np.array(tokens[kept:], np.int64),
            "positions": np.arange(kept, len(tokens), dtype=np.int64),
            "wanted": np.arange(new - count, new, dtype=np.int64),
            "mask": np.triu(np.full((new, len(tokens)), -np.inf, np.float32), kept + 1),
        }
        for index, part in enumerate(self._past):
            inputs[f"past{index}"] = np.ascontiguousarray(part[:, :kept] if index % 2 else part[:, :, :kept])
        *self._past, logits = self._graphs.text.run(None, inputs | self._audio)
        self._seen = tokens
        return np.asarray(logits[:, : self._graphs.end + 1])


def _continuation(draft: Sequence[int], text: list[int]) -> list[int]:
    """What the draft has next, found again by the text's last token after the two have differed."""
    if not text:
        return list(draft)
    matches = [index + 1 for index, token in enumerate(draft) if token == text[-1]]
    return list(draft[min(matches, key=lambda index: abs(index - len(text))) :]) if matches else []
