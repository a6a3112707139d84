"""Voice detection for all calls in one run of the model, since they wake on the same tick."""

import asyncio

from wozline.audio.g711 import Samples
from wozline.audio.vad import SpeechDetector


class Detecting:
    def __init__(self) -> None:
        SpeechDetector()  # loads the model, which the first call must not wait for
        self._frames: dict[SpeechDetector, Samples] = {}
        self._answers: list[asyncio.Future[float]] = []

    def probability(self, detector: SpeechDetector, frame: Samples) -> asyncio.Future[float]:
        """A detector waits for one answer before it asks again."""
        loop = asyncio.get_running_loop()
        if not self._frames:
            loop.call_soon(self._answer)
        self._frames[detector] = frame
        self._answers.append(loop.create_future())
        return self._answers[-1]

    def _answer(self) -> None:
        frames, answers = self._frames, self._answers
        self._frames, self._answers = {}, []
        for answer, probability in zip(answers, SpeechDetector.together(frames), strict=True):
            if not answer.cancelled():
                answer.set_result(probability)
