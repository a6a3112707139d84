"""Recognises one piece of speech, on a short window and with guards against its failures."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wozline.audio.g711 import RATE, Samples
from wozline.config.recognition import RecognitionSettings
from wozline.machine import CORES
from wozline.server.models import whisper_folder
from wozline.server.network import Decoder, Step
from wozline.server.padding import FULL_WINDOW, Encoded
from wozline.server.vocabulary import Vocabulary, words_of
from wozline.server.whisper import TokenWord, Whisper
from wozline.server.window import window_for

CONTEXT_TOKENS = 32  # of the piece before
MAX_TEXT_TOKENS = 224
LEAST_CONFIDENCE = 0.2  # below it, Whisper is inventing words for a sound
LEAST_PROMPTED_CONFIDENCE = 0.5
ALTERNATIVES = 3
SMALLEST_RIVAL = 0.05  # a less likely token makes no alternative
_THRICE = re.compile(r"\b(\w+)\W+\1\W+\1\b", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """A path through the decoder. Its last step is the end token, unless a limit cut it off."""

    steps: list[Step]
    tokens: list[int]  # without the end token

    @property
    def finished(self) -> bool:
        return len(self.steps) > len(self.tokens)

    @property
    def log_probability(self) -> float:
        return sum(math.log(step.probability) for step in self.steps)

    @property
    def credible(self) -> bool:
        return self.finished and confidence([self]) >= LEAST_CONFIDENCE

    def probability_of(self, word: TokenWord) -> float:
        return math.prod(self.steps[index].probability for index in word.spoken)


def confidence(readings: Sequence[Reading]) -> float:
    """The geometric mean of the tokens' probabilities."""
    return math.exp(
        sum(each.log_probability for each in readings) / sum(len(each.steps) for each in readings)
    )


@dataclass(frozen=True)
class Heard:
    """A piece's best reading, and what is needed to read it in other ways."""

    reading: Reading
    language: str
    samples: int
    encoded: Encoded
    prompt: list[int]
    limit: int


class Recogniser:
    """Its methods block. As many threads as it has `workers` may call them at once."""

    def __init__(self, settings: RecognitionSettings, language: str, base: Path):
        self.name = settings.model
        self.workers = settings.threads or CORES
        self.whisper = Whisper(whisper_folder(settings.model, base), settings.device, self.workers)
        self.whisper.check_language(language)
        self._language, self._vocabulary = language, Vocabulary(settings.vocabulary, self.whisper)

    def hear(
        self,
        samples: Samples,
        language: str,
        before: Sequence[int] = (),
        draft: Sequence[int] = (),
        *,
        english: bool = False,
        hurried: bool = False,
    ) -> Heard:
        """`before` is the text of the turn so far, and `draft` an earlier guess at this piece.

        With `english`, the translation is begun in the same passes, in case it is asked for.
        """
        vocabulary = self._vocabulary.tokens if language == self._language else []
        context = [*vocabulary, *before[-CONTEXT_TOKENS:]]
        encoded, limit = self.whisper.encode(samples, window_for(samples), hurried), _limit(len(samples))
        if english:
            self.whisper.decoder(encoded).expect(self.whisper.prompt(language, "translate"), limit)
        reading, prompt = self._read(encoded, language, limit, context, draft)
        # Repeats are never cut, since people say "3 3 3 3", but a short window miscounts them.
        if not reading.finished or _THRICE.search(self.whisper.text(reading.tokens)):
            encoded = self.whisper.encode(samples, FULL_WINDOW, hurried)
            limit = min(MAX_TEXT_TOKENS, 4 * limit)  # Some scripts need this many.
            reading, prompt = self._read(encoded, language, limit, (), reading.tokens)
        credible = reading if reading.credible else Reading([], [])
        return Heard(credible, language, len(samples), encoded, prompt, limit)

    def glimpse(self, samples: Samples, language: str, draft: Sequence[int]) -> list[int]:
        """A cheap guess at speech that is still going on."""
        encoded = self.whisper.encode(samples, len(samples) / RATE + 0.1)
        reading, _ = self._read(encoded, language, _limit(len(samples)), (), draft)
        return reading.tokens if reading.credible else list(draft)

    def warm_up(self) -> None:
        """Loads what the first caller would otherwise wait for."""
        self.whisper.encode(np.zeros(1, np.int16), 0.1, hurried=True)

    def english(self, heard: Heard) -> Reading:
        """Whisper's own translation, from the same encoder output."""
        prompt = self.whisper.prompt(heard.language, "translate")
        return self._reading(self.whisper.decoder(heard.encoded).decode(prompt, heard.limit))

    def alternatives(self, heard: Heard) -> list[Reading]:
        """Other readings: each takes the rival at one of the closest choices, and goes on from there."""
        steps, tokens = heard.reading.steps, heard.reading.tokens
        close = [
            index
            for index, step in enumerate(steps[: len(tokens)])
            if step.rival_probability >= SMALLEST_RIVAL and self.whisper.text([step.rival]).strip().isalnum()
        ]
        close.sort(key=lambda index: steps[index].probability / steps[index].rival_probability)
        if not close:
            return []
        decoder = self.whisper.decoder(heard.encoded)
        starts = {index: [*tokens[:index], steps[index].rival] for index in close[:ALTERNATIVES]}
        for start in starts.values():
            decoder.expect(heard.prompt, heard.limit, start, tokens)
        readings = []
        for index, start in starts.items():
            token, probability, rival, rival_probability = steps[index]
            rest = decoder.decode(heard.prompt, heard.limit, start)
            swapped = Step(rival, rival_probability, token, probability)
            readings.append(self._reading([*steps[:index], swapped, *rest]))
        return [reading for reading in readings if reading.finished]

    def _read(
        self, encoded: Encoded, language: str, limit: int, context: Sequence[int], draft: Sequence[int]
    ) -> tuple[Reading, list[int]]:
        """With the prompt that it came from."""
        decoder = self.whisper.decoder(encoded)
        bare = self.whisper.prompt(language, "transcribe")
        if not context:
            return self._reading(decoder.decode(bare, limit, draft=draft)), bare
        prompt = self.whisper.prompt(language, "transcribe", context)
        reading = self._prompted(decoder, bare, prompt, limit, draft)
        doubted = self._may_have_borrowed(reading, context)
        strays = self._vocabulary.strays(self.whisper.text(reading.tokens))
        if doubted or strays:
            plain = self._reading(decoder.decode(bare, limit, draft=reading.tokens))
            if doubted or not strays.issubset(words_of(self.whisper.text(plain.tokens))):
                return plain, bare
        return reading, prompt

    def _prompted(
        self, decoder: Decoder, bare: list[int], prompt: list[int], limit: int, draft: Sequence[int]
    ) -> Reading:
        """Whisper skips opening words that are in its prompt too, so the first is checked without it."""
        decoder.expect(bare, 1)
        reading = self._reading(decoder.decode(prompt, limit, draft=draft))
        (opening,) = decoder.decode(bare, 1)
        if any(self._alike(reading.steps[0].token, token) for token in (opening.token, opening.rival)):
            return reading
        return self._reading([opening, *decoder.decode(prompt, limit, [opening.token], reading.tokens)])

    def _may_have_borrowed(self, reading: Reading, context: Sequence[int]) -> bool:
        """Where Whisper is unsure it begins a word of its prompt, and then ends it with confidence."""
        offered = set(words_of(self.whisper.text(context)))
        return confidence([reading]) < LEAST_PROMPTED_CONFIDENCE or any(
            reading.probability_of(word) < LEAST_CONFIDENCE and offered & set(words_of(word.text))
            for word in self.whisper.words(reading.tokens)
        )

    def _alike(self, *tokens: int) -> bool:
        shorter, longer = sorted((self.whisper.text([token]).strip().casefold() for token in tokens), key=len)
        return longer.startswith(shorter)

    def _reading(self, steps: list[Step]) -> Reading:
        return Reading(steps, [step.token for step in steps if step.token != self.whisper.end])


def _limit(samples: int) -> int:
    """A text of this many tokens is most likely a loop."""
    return 10 + round(8 * samples / RATE)
