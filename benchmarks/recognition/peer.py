"""faster-whisper at its fastest documented setting, on the station's own converted weights."""

from pathlib import Path

import numpy as np
import soxr
from faster_whisper import WhisperModel

from wozline.audio import g711
from wozline.config.recognition import DEFAULT_MODEL
from wozline.server.models import whisper_folder


class Peer:
    def __init__(self, threads: int = 1, workers: int = 1):
        folder = whisper_folder(DEFAULT_MODEL, Path())
        self._model = WhisperModel(str(folder), compute_type="int8", cpu_threads=threads, num_workers=workers)

    def text(self, ulaw: bytes, language: str, task: str = "transcribe") -> str:
        audio = soxr.resample(g711.decode(ulaw).astype(np.float32) / 32768, g711.RATE, 16000)
        segments, _ = self._model.transcribe(
            audio, language=language, task=task, beam_size=1, temperature=0, without_timestamps=True
        )
        return "".join(segment.text for segment in segments).strip()
