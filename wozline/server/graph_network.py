"""Whisper on ONNX Runtime, from the graphs that its conversion wrote."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import onnxruntime

from wozline.server.features import Floats
from wozline.server.interruption import run
from wozline.server.network import Step
from wozline.server.padding import Encoded
from wozline.server.warping import first_frames

GRAPHS = ENCODER_GRAPH, AUDIO_GRAPH, TEXT_GRAPH = "encoder.onnx", "decoder-audio.onnx", "decoder-text.onnx"
_LONGEST_GUESS = 12  # tokens of a draft checked in one pass
_FIRST_MULTILINGUAL_END = 50257  # English-only models have one token of text fewer


class GraphNetwork:
    def __init__(self, folder: Path, workers: int, end: int):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # An arena would keep the longest turn's memory for good.
        self._encoder, self.audio, self.text = (
            onnxruntime.InferenceSession(folder / name, options, providers=["CPUExecutionProvider"])
            for name in GRAPHS
        )
        config = json.loads((folder / "config.json").read_bytes())
        self.bands: int = self._encoder.get_inputs()[0].shape[1]
        self.multilingual = end >= _FIRST_MULTILINGUAL_END
        self.end = end
        self.never = [token for token in config["suppress_ids"] if token < end]
        self.never_first = self.never + [token for token in config["suppress_ids_begin"] if token <= end]
        self._workers = workers
        self._decoders: WeakKeyDictionary[Encoded, GraphDecoder] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def encode(self, features: Floats) -> Floats:
        positions = np.arange(features.shape[1] // 2, dtype=np.int64)
        frames: Floats = run(self._encoder, {"features": features[None], "positions": positions})[0]
        return frames

    def decoder(self, encoded: Encoded) -> "GraphDecoder":
        """It costs four steps to make and tens of megabytes to keep, so only the latest are kept."""
        decoder = self._decoders.get(encoded) or GraphDecoder(self, encoded)
        with self._lock:
            self._decoders[encoded] = decoder
            for old in list(self._decoders)[: -self._workers]:
                del self._decoders[old]
        return decoder


class GraphDecoder:
    """Remembers its last text, so that another with the same beginning costs only the rest."""

    def __init__(self, network: GraphNetwork, encoded: Encoded):
        self._network = network
        audio = run(network.audio, {"encoded": encoded.frames})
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
            rows, _ = self._read(prompt + text + guess, len(guess) + 1)
            for logits, guessed in zip(rows, [*guess, None], strict=True):
                logits[self._network.never if text else self._network.never_first] = -np.inf
                steps.append(step := Step.choose(logits))
                if step.token == self._network.end:
                    return steps
                text.append(step.token)
                if step.token != guessed:
                    break
        return steps

    def align(self, prompt: list[int], tokens: list[int], frames: int) -> list[int]:
        self._seen = []
        _, attention = self._read(prompt + tokens, 1)
        return first_frames(attention[:, len(prompt) - 1 :, :frames])

    def _read(self, tokens: list[int], count: int) -> tuple[Floats, Floats]:
        """The logits of text or its end after each of the last `count` tokens, and where new tokens look."""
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
        *self._past, logits, attention = run(self._network.text, inputs | self._audio)
        self._seen = tokens
        return logits[:, : self._network.end + 1], attention


def _continuation(draft: Sequence[int], text: list[int]) -> list[int]:
    """What the draft has next, found again by the text's last token after the two have differed."""
    if not text:
        return list(draft)
    matches = [index + 1 for index, token in enumerate(draft) if token == text[-1]]
    return list(draft[min(matches, key=lambda index: abs(index - len(text))) :]) if matches else []
