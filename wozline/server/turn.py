"""One turn on the server: decides what is worth computing while its audio arrives."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from wozline.audio.g711 import RATE
from wozline.protocol.hypothesis import Hypothesis, Transcript
from wozline.protocol.requests import Recognise
from wozline.server.interruption import Interruption
from wozline.server.pieces import Pieces, Span
from wozline.server.recogniser import Heard, Reading, Recogniser
from wozline.server.transcripts import n_best, transcript
from wozline.server.translating import Translating
from wozline.server.understanding import Understanding
from wozline.server.workers import Urgency, Workers

PARTIAL_EVERY = 1.5 * RATE  # and more rarely as a piece grows, since each costs more
DOUBTFUL_WORD = 0.6
PATIENCE = 3  # seconds, for a second result


@dataclass(frozen=True)
class _Job:
    spans: list[Span]  # what it takes the turn to begin with
    work: Callable[[], None]
    interruption: Interruption = field(default_factory=Interruption)


class Turn:
    """Work starts at each short pause and is kept if the turn ends there, so the end finds it done."""

    def __init__(
        self,
        request: Recognise,
        recogniser: Recogniser,
        workers: Workers,
        translating: Translating | None = None,
        understanding: Understanding | None = None,
    ):
        recogniser.whisper.check_language(request.language)
        self._request = request
        self._recogniser = recogniser
        self._whisper = recogniser.whisper
        self._workers = workers
        self._translating = translating
        self._understanding = understanding
        self._pieces = Pieces()
        self._ended = self._was_settled = False
        self._changed = asyncio.Event()
        self._running: _Job | None = None
        self._heard: dict[Span, Heard] = {}
        self._english: dict[Span, Reading] = {}
        self._draft: tuple[Span, list[int]] = Span(-1, -1), []  # the latest guess at a piece
        self._concluded: list[Span] = []  # the pieces that the hypothesis stands for
        self._hypothesis = Hypothesis(model=recogniser.name)

    async def add(self, ulaw: bytes) -> None:
        for start in range(0, len(ulaw), RATE):
            self._pieces.add(ulaw[start : start + RATE])
            await asyncio.sleep(0)  # A long turn that comes whole must not hold up the others.
        self._note_change()

    def end(self) -> None:
        self._pieces.finish()
        self._ended = True
        self._note_change()

    async def first(self, on_partial: Callable[[str], Awaitable[None]] | None = None) -> Hypothesis:
        shown = ""
        while True:
            self._changed.clear()
            if self._next_job(bool(on_partial) and self._workers.have_room):
                async with self._workers.claim(self._urgency, self._interrupt):
                    # The caller may have gone on, or stopped, during the wait.
                    if job := self._next_job(bool(on_partial)):
                        await self._run(job)
                if on_partial and not self._ended and (text := self._text_so_far()) != shown:
                    await on_partial(shown := text)
            elif self._ended:
                return self._hypothesis
            else:
                await self._changed.wait()

    async def richer(self) -> Hypothesis | None:
        """After the first result of a live turn, one with word times, and n-best lists where in doubt."""
        first = self._hypothesis
        if self._request.priority != "live" or not first.transcripts or not self._workers.have_room:
            return None
        doubtful = any(word.confidence < DOUBTFUL_WORD for word in first.transcripts[0].words)
        job = _Job(self._concluded, functools.partial(self._conclude, self._concluded, doubtful, True))
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(PATIENCE),
                self._workers.claim(lambda: Urgency.OPTIONAL, self._interrupt),
            ):
                await self._run(job)
        return self._hypothesis if self._hypothesis != first else None

    @property
    def _settled(self) -> bool:
        """Whether the turn may be over as it stands."""
        return self._ended or not (self._pieces.speaking or self._request.priority == "backlog")

    def _note_change(self) -> None:
        self._changed.set()
        was_settled, self._was_settled = self._was_settled, self._settled
        if self._settled and not was_settled:
            self._workers.review()
        # What follows a pause must not wait for a guess at less of the speech.
        if (job := self._running) and self._settled and self._pieces.spans[: len(job.spans)] != job.spans:
            self._interrupt()

    def _interrupt(self) -> None:
        if self._running:
            self._running.interruption.interrupt()

    async def _run(self, job: _Job) -> None:
        self._running = job
        try:
            await self._workers.call(lambda: job.interruption.attempt(job.work))
        finally:
            self._running = None
            job.interruption.interrupt()  # If the asker has gone, the worker is still at it.

    def _urgency(self) -> Urgency:
        if self._request.priority == "backlog":
            return Urgency.BACKLOG
        if self._ended:
            return Urgency.AWAITED
        return Urgency.EARLY if self._next_job(partials=False) else Urgency.OPTIONAL

    def _next_job(self, partials: bool) -> _Job | None:
        spans = self._pieces.spans if self._settled else self._pieces.closed
        for index, span in enumerate(spans):
            if span not in self._heard:
                return _Job(spans[: index + 1], functools.partial(self._hear, span, spans[:index]))
        if self._settled:
            backlog = self._request.priority == "backlog"
            conclude = functools.partial(self._conclude, spans, backlog, self._request.word_times)
            return _Job(spans, conclude) if spans != self._concluded else None
        if partials and not self._pieces.hushed and (piece := self._pieces.open):
            guessed = max(piece.start, self._draft[0].end)
            if piece.end - guessed >= max(PARTIAL_EVERY, (guessed - piece.start) * 2 / 3):
                return _Job([*spans, piece], functools.partial(self._glimpse, piece))
        return None

    def _draft_of(self, span: Span) -> list[int]:
        guessed, tokens = self._draft
        return tokens if guessed.start == span.start else []

    def _text_so_far(self) -> str:
        parts = (
            self._heard[span].reading.tokens if span in self._heard else self._draft_of(span)
            for span in self._pieces.spans
        )
        return " ".join(word for tokens in parts for word in self._whisper.text(tokens).split())

    # The rest runs on a worker's thread, one job at a time.

    def _glimpse(self, span: Span) -> None:
        samples = self._pieces.samples(span)
        self._draft = span, self._recogniser.glimpse(samples, self._request.language, self._draft_of(span))

    def _hear(self, span: Span, earlier: list[Span]) -> None:
        before = self._heard[earlier[-1]].reading.tokens if earlier else []
        samples = self._pieces.samples(span)
        language, targets = self._request.language, self._request.translate_to
        english = self._translating is not None and self._translating.may_ask_whisper(language, targets)
        # Only at a live caller's pause is time worth more than CPU time.
        hurried = self._workers.lone and self._settled and not self._ended
        heard = self._recogniser.hear(
            samples, language, before, self._draft_of(span), english=english, hurried=hurried
        )
        self._heard = {piece: self._heard[piece] for piece in earlier} | {span: heard}
        self._draft = span, heard.reading.tokens

    def _conclude(self, spans: list[Span], with_alternatives: bool, with_times: bool) -> None:
        spoken = [span for span in spans if self._heard[span].reading.tokens]
        transcripts = self._transcripts(spoken, with_alternatives, with_times) if spoken else ()
        if spans == self._concluded and len(transcripts) == 1:  # The words are the same, and now timed.
            self._hypothesis = self._hypothesis.model_copy(update={"transcripts": transcripts})
            return
        language, targets = self._request.language, self._request.translate_to
        translations, meaning = {}, None
        if self._translating and transcripts:
            transcripts = self._translating.rescore(transcripts, language)
            english = functools.partial(self._in_english, spoken)
            translations = self._translating.speech(transcripts, language, targets, english)
        if self._understanding and transcripts:
            meaning = self._understanding.meaning(transcripts, language)
        self._concluded = spans
        self._hypothesis = Hypothesis(
            model=self._recogniser.name, transcripts=transcripts, translations=translations, meaning=meaning
        )

    def _transcripts(
        self, spans: list[Span], with_alternatives: bool, with_times: bool
    ) -> tuple[Transcript, ...]:
        heard = [self._heard[span] for span in spans]
        readings = [piece.reading for piece in heard]
        alternatives = [self._recogniser.alternatives(piece) for piece in heard] if with_alternatives else []
        best = transcript(
            self._whisper, readings, [self._times(span) for span in spans] if with_times else []
        )
        return tuple(n_best(self._whisper, best, readings, alternatives))

    def _times(self, span: Span) -> list[float]:
        heard = self._heard[span]
        times = self._whisper.align(heard.encoded, heard.language, heard.reading.tokens, heard.samples)
        return [span.start / RATE + time for time in times]

    def _in_english(self, spans: list[Span]) -> Transcript | None:
        for span in spans:
            if span not in self._english:
                self._english[span] = self._recogniser.english(self._heard[span])
        readings = [self._english[span] for span in spans]
        return transcript(self._whisper, readings) if all(r.finished for r in readings) else None
