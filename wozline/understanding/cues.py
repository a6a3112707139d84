"""What each word could be, judged by lists alone: a number, a day, or a phrase of some concept."""

from collections.abc import Sequence

from wozline.translation.text.categories import MONTH
from wozline.understanding.concepts import Concepts, value_words
from wozline.understanding.phrases import Phrases
from wozline.understanding.words import general


class Cues:
    def __init__(self, concepts: Concepts, language: str) -> None:
        said, self._language = value_words(language), language
        listed = [(phrase, "$DAY") for phrase in (*said.days_ahead, *said.holidays)]
        listed += [(phrase, "$NOON") for phrase in said.hours]
        listed += [(phrase, MONTH) for phrase in said.short_months]
        for name, choices in concepts.choices.items():
            listed += [(phrase, name) for phrases in choices.values() for phrase in phrases]
        self._phrases = Phrases(listed)

    def of(self, tokens: Sequence[str]) -> list[str]:
        """An empty text for a word that could be nothing. A phrase hides those inside it."""
        cues = [word if (word := general(token, self._language))[:1] == "$" else "" for token in tokens]
        start = end = 0
        for found in self._phrases.all(tokens):
            if found.start >= end:
                start, end = found.start, found.end
                cues[start:end] = [found.key] * (end - start)
            elif (found.start, found.end) == (start, end) and found.key not in cues[start].split("|"):
                cues[start:end] = [f"{cues[start]}|{found.key}"] * (end - start)
        return cues
