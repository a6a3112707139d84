"""The engines of one language pair, asked side by side."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from wozline.config.translation import DOUBTFUL, WHISPER
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.translation.engines.consensus import MOST_FOR_WHISPER, consensus
from wozline.translation.engines.outside import OutsideTranslator
from wozline.translation.translator import Translator

REST_SECONDS = 30  # after an engine kept a turn waiting in vain
REQUESTS_AT_ONCE = 4

log = logging.getLogger(__name__)


class _Seat:
    """An outside engine with threads of its own, so that it can hold up no other."""

    def __init__(self, engine: OutsideTranslator) -> None:
        self.engine = engine
        self.threads = ThreadPoolExecutor(REQUESTS_AT_ONCE, engine.name)
        self.back_at = 0.0

    def answer(self, asked: Future[list[Translation]], since: float) -> list[Translation]:
        limit = self.engine.settings.seconds
        try:
            return asked.result(max(0, since + limit - time.monotonic()))
        except TimeoutError:
            asked.cancel()
            log.warning('The translation engine "%s" took more than %g s.', self.engine.name, limit)
        except Exception as error:  # Whatever it does, the turn keeps its other translations.
            _log_failure(self.engine.name, error)
        if time.monotonic() - since >= limit:
            self.back_at = time.monotonic() + REST_SECONDS
        return []


class Panel:
    def __init__(self, outside: Sequence[OutsideTranslator], hears_whisper: bool = False) -> None:
        self.learned: Translator | None = None  # set and replaced as models are published
        self._seats = [_Seat(engine) for engine in outside]
        self._hears_whisper = hears_whisper

    def prepare(self, wait: bool = False) -> None:
        """Start loading the outside engines. A fault shows in the log now, and not at the first turn."""
        for seat in self._seats:
            checked = seat.threads.submit(_check, seat.engine)
            if wait:
                checked.result()

    def close(self) -> None:
        for seat in self._seats:
            seat.threads.shutdown(wait=False, cancel_futures=True)

    def translate(
        self,
        sources: Sequence[Transcript],
        count: int = 1,
        whisper: Callable[[], Transcript | None] | None = None,
    ) -> list[Translation]:
        """Whisper's pass over the audio is costly, so it is asked only when the others are in doubt."""
        since = time.monotonic()
        awake = [seat for seat in self._seats if seat.back_at <= since]
        asked = [seat.threads.submit(seat.engine.translate, sources, count) for seat in awake]
        opinions = [self._learned(sources, count), *map(_Seat.answer, awake, asked, [since] * len(awake))]
        ranked = consensus(opinions, count)
        doubtful = not ranked or ranked[0].confidence < DOUBTFUL or ranked[0].unknown
        if doubtful and self._hears_whisper and whisper and (heard := whisper()) and heard.text:
            confidence = heard.confidence * MOST_FOR_WHISPER
            opinions.append([Translation(text=heard.text, confidence=confidence, engine=WHISPER)])
            ranked = consensus(opinions, count)
        return list(ranked)

    def _learned(self, sources: Sequence[Transcript], count: int) -> list[Translation]:
        try:
            return learned.translate(sources, count) if (learned := self.learned) else []
        except Exception as error:  # The transcript is worth more than its translation.
            _log_failure("learned", error)
            return []


def _check(engine: OutsideTranslator) -> None:
    try:
        engine.check()
    except WozlineError as error:
        _log_failure(engine.name, error)


def _log_failure(name: str, error: Exception) -> None:
    # Another error's message might quote what the caller said.
    known = isinstance(error, WozlineError)
    log.warning("%s", error if known else f'The translation engine "{name}" raised {type(error).__name__}.')
