"""Understands a turn, from a recogniser's n-best list or from the translations of one."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

import numpy as np

from wozline.protocol.hypothesis import OTHER, Concept, Meaning, Transcript
from wozline.translation.grammar import Labelled
from wozline.translation.translator import Translator
from wozline.understanding.classifier import softmax
from wozline.understanding.features import Features
from wozline.understanding.labelled import Span
from wozline.understanding.model import Model
from wozline.understanding.projection import locate
from wozline.understanding.values import Value, ValueReader
from wozline.understanding.words import MARKS, Word, split

REJECT_BELOW = 0.25
MOST_HYPOTHESES = 5
LOOSEST_GLOSS = 30  # per cent alike. A concept that was found is worth a doubtful place.

Reading = tuple[Value, bool]  # and whether the caller puts it aside


class Understander:
    """It blocks, and may be called from any thread."""

    def __init__(self, model: Model, reject_below: float = REJECT_BELOW) -> None:
        self.language, self.reject_below = model.manifest.language, reject_below
        self._model, self._values = model, ValueReader(model.manifest.concepts, self.language)
        self._features = Features(model.manifest.concepts.alike, self.language)

    def understand_text(self, text: str, today: date | None = None) -> Meaning:
        return self.understand([Transcript(text=text, confidence=1)], today)

    def understand_examples(self, examples: Sequence[Labelled]) -> list[Meaning]:
        """For scoring."""
        return [self.understand_text(" ".join(example.tokens)) for example in examples]

    def understand(self, transcripts: Sequence[Transcript], today: date | None = None) -> Meaning:
        """The call type weighs every hypothesis. Concepts come from the first; dates count from `today`."""
        heard = [(split(one.text, self.language), one.confidence) for one in transcripts[:MOST_HYPOTHESES]]
        if not heard or not _has_words(heard[0][0]):
            return Meaning(type=OTHER, confidence=0)
        words = heard[0][0]
        spans = self._model.tagger.spans(_tokens(words))
        found = zip(spans, self._read(words, spans, today), strict=True)
        return self._meaning(heard, transcripts[0].text, words, list(found))

    def _read(self, words: Sequence[Word], spans: Sequence[Span], today: date | None) -> list[Reading]:
        values = self._values.read(_tokens(words), spans, today or datetime.now().astimezone().date())
        return list(zip(values, self._values.replaced(_tokens(words), spans), strict=True))

    def _meaning(
        self,
        heard: Sequence[tuple[list[Word], float]],
        text: str,
        words: Sequence[Word],
        found: Sequence[tuple[Span, Reading]],
    ) -> Meaning:
        manifest, classifier = self._model.manifest, self._model.classifier
        scores = np.array([classifier.scores(self._features.of(_tokens(one))) for one, _ in heard])
        odds = np.average(softmax(scores), axis=0, weights=[max(weight, 1e-6) for _, weight in heard])
        confidence = round(float(odds.max()), 4)
        label = manifest.labels[odds.argmax()] if confidence >= self.reject_below else OTHER
        concepts = []
        for (name, first, last), (value, replaced) in sorted(found, key=lambda one: one[0].start):
            start, end = words[first].start, words[last - 1].end
            concepts.append(
                Concept(name=name, value=value, text=text[start:end], start=start, end=end, replaced=replaced)
            )
        call_type, answer = (OTHER, label) if label in manifest.answers else (label, None)
        return Meaning(type=call_type, confidence=confidence, concepts=tuple(concepts), answer=answer)


class TranslatingUnderstander(Understander):
    """Test-on-source: translates a turn into the model's language, and understands it there."""

    def __init__(
        self, model: Model, language: str, engines: Sequence[Translator], reject_below: float = REJECT_BELOW
    ) -> None:
        super().__init__(model, reject_below)
        self.language, self._engines = language, engines
        self._glosses = lru_cache(maxsize=1 << 14)(self._gloss)

    def understand(self, transcripts: Sequence[Transcript], today: date | None = None) -> Meaning:
        words = split(transcripts[0].text, self.language) if transcripts else []
        heard = [
            (translated, translation.confidence / rank)
            for engine in (self._engines if _has_words(words) else ())
            for rank, translation in enumerate(engine.translate(transcripts, MOST_HYPOTHESES), 1)
            if _has_words(translated := split(translation.text, self._model.manifest.language))
        ]
        if not heard:
            return Meaning(type=OTHER, confidence=0)
        translated, spans = self._voted(heard)
        phrases = [(name, " ".join(_tokens(translated[start:end]))) for name, start, end in spans]
        glosses = [self._glosses(word.text.lower()) for word in words] if spans else []
        places = zip(
            locate(phrases, glosses, LOOSEST_GLOSS), self._read(translated, spans, today), strict=True
        )
        return self._meaning(heard, transcripts[0].text, words, [(at, value) for at, value in places if at])

    def _voted(self, heard: Sequence[tuple[list[Word], float]]) -> tuple[list[Word], list[Span]]:
        """The best translation among those whose concepts have the most weight behind them."""
        votes, best = defaultdict[tuple[str, ...], float](float), {}
        for words, weight in sorted(heard, key=lambda one: one[1]):
            spans = self._model.tagger.spans(_tokens(words))
            names = tuple(sorted(span.name for span in spans))
            votes[names] += weight
            best[names] = words, spans
        return best[max(votes, key=votes.__getitem__)]

    def _gloss(self, word: str) -> str:
        found = self._engines[0].translate([Transcript(text=word, confidence=1)])
        return found[0].text.strip("".join(MARKS)) if found else word


def load(folder: Path, reject_below: float = REJECT_BELOW) -> Understander:
    model = Model.load(folder)
    if not model.translators:
        return Understander(model, reject_below)
    from wozline.translation import learned

    engines = [learned.load(translator) for translator in model.translators]
    return TranslatingUnderstander(model, engines[0].source, engines, reject_below)


def _tokens(words: Sequence[Word]) -> list[str]:
    return [word.text for word in words]


def _has_words(words: Sequence[Word]) -> bool:
    return any(word.text not in MARKS for word in words)
