"""Whisper on ONNX Runtime, from the graphs that its conversion wrote."""

import json
import threading
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import onnxruntime

from wozline.server.features import Floats
from wozline.server.graph_decoder import GraphDecoder
from wozline.server.greedy import Rules
from wozline.server.interruption import run
from wozline.server.padding import Encoded

GRAPHS = ENCODER_GRAPH, AUDIO_GRAPH, TEXT_GRAPH = "encoder.onnx", "decoder-audio.onnx", "decoder-text.onnx"
_MOST_THREADS = 4  # for one turn
_FIRST_MULTILINGUAL_END = 50257  # English-only models have one token of text fewer


class GraphNetwork:
    def __init__(self, folder: Path, workers: int, end: int):
        self._folder = folder
        self._encoder, self._audio, self._text = (_session(folder / name) for name in GRAPHS)
        config = json.loads((folder / "config.json").read_bytes())
        self.bands: int = self._encoder.get_inputs()[0].shape[1]
        self.multilingual = end >= _FIRST_MULTILINGUAL_END
        never = [token for token in config["suppress_ids"] if token < end]
        not_first = [token for token in config["suppress_ids_begin"] if token <= end]
        self._rules = Rules(end, never, never + not_first)
        self._workers = workers
        self._decoders: WeakKeyDictionary[Encoded, GraphDecoder] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def encode(self, features: Floats, hurried: bool) -> Floats:
        positions = np.arange(features.shape[1] // 2, dtype=np.int64)
        encoder = self._wide_encoder if hurried and self._workers > 1 else self._encoder
        frames: Floats = run(encoder, {"features": features[None], "positions": positions})[0]
        return frames

    def decoder(self, encoded: Encoded) -> GraphDecoder:
        """It costs four steps to make and tens of megabytes to keep, so only the latest are kept."""
        decoder = self._decoders.get(encoded) or GraphDecoder(self._audio, self._text, self._rules, encoded)
        with self._lock:
            self._decoders[encoded] = decoder
            for old in list(self._decoders)[: -self._workers]:
                del self._decoders[old]
        return decoder

    @cached_property
    def _wide_encoder(self) -> Any:
        """A session's threads are fixed, so this is a second copy of the weights."""
        return _session(self._folder / ENCODER_GRAPH, min(self._workers, _MOST_THREADS))


def _session(graph: Path, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Other turns may need the core.
    options.enable_cpu_mem_arena = False  # An arena would keep the longest turn's memory for good.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
