"""Silero VAD on a stream of telephone audio."""

import functools
from pathlib import Path

import numpy as np
import onnxruntime

from wozline.audio.g711 import RATE, Samples

FRAME = 256  # the model's step at 8 kHz: 32 ms
_CONTEXT = 32  # samples of the previous frame that the model wants to see again
_RATE = np.array(RATE, np.int64)


@functools.cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = Path(__file__).parent / "silero" / "silero_vad.onnx"
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class SpeechDetector:
    """Holds one stream's state, so give it that stream's frames in order."""

    def __init__(self) -> None:
        self._session = _session()
        self._state = np.zeros((2, 1, 128), np.float32)
        self._window = np.zeros((1, _CONTEXT + FRAME), np.float32)

    def probability(self, frame: Samples) -> float:
        self._window[0, :_CONTEXT] = self._window[0, -_CONTEXT:]
        self._window[0, _CONTEXT:] = frame / 32768
        inputs = {"input": self._window, "state": self._state, "sr": _RATE}
        speech, self._state = self._session.run(None, inputs)
        return float(speech[0, 0])
