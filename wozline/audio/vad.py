"""Silero VAD on a stream of telephone audio."""

import functools
from collections.abc import Mapping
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
        _session()
        self._state = np.zeros((2, 1, 128), np.float32)
        self._window = np.zeros(_CONTEXT + FRAME, np.float32)

    def probability(self, frame: Samples) -> float:
        return self.together({self: frame})[0]

    @staticmethod
    def together(frames: Mapping["SpeechDetector", Samples]) -> list[float]:
        """The next frame of many streams, at a third of the cost of each alone."""
        for detector, frame in frames.items():
            detector._window[:_CONTEXT] = detector._window[-_CONTEXT:]
            detector._window[_CONTEXT:] = frame
        windows = np.array([detector._window for detector in frames]) / np.float32(32768)
        states = np.concatenate([detector._state for detector in frames], axis=1)
        speech, states = _session().run(None, {"input": windows, "state": states, "sr": _RATE})
        for place, detector in enumerate(frames):
            detector._state = states[:, place : place + 1]
        return list(speech[:, 0].tolist())
