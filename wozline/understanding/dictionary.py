"""Translates phrase by phrase, drawing each time among all that the translators' tables offer.

A decoder gives the one wording that suits its own training text. A model of understanding learns more from
many rough wordings, since one of them is likely to hold the word that a caller will use.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from wozline.translation.learned.decoder import PHRASE_FEATURES
from wozline.translation.learned.model import Model
from wozline.translation.text.categories import find_values, is_article, looks_like_name, render
from wozline.translation.text.language import rules

Phrase = tuple[str, ...]

LONGEST = 3  # words
# The same for both directions, so that a table serves either. Below one, they favour variety.
POWERS = {"direct": 0.5, "inverse": 0.5, "lexical": 0.25, "inverse_lexical": 0.25, "rarity": 1}
LEAST_SCORE = -8
WHOLE_PHRASES = 0.6  # how often a known phrase is translated as one, rather than word by word


class Dictionary:
    def __init__(self, translators: Sequence[Path], languages: tuple[str, str]) -> None:
        self._source, self._target = rules(languages[0]), languages[1]
        self._entries = defaultdict[Phrase, dict[Phrase, float]](dict)
        for model in map(Model.load, translators):
            for left, right, weight in _pairs(model):
                ours, theirs = (left, right) if model.manifest.source == languages[0] else (right, left)
                self._entries[ours][theirs] = self._entries[ours].get(theirs, 0) + weight

    def translate(self, tokens: Sequence[str], random: Random) -> list[str]:
        """Names and unknown words stay as they are."""
        words, at = tuple(token.lower() for token in tokens), 0
        written: list[str] = []
        while at < len(words):
            longer = (words[at : at + size] for size in range(min(LONGEST, len(words) - at), 1, -1))
            known = (one for one in longer if one in self._entries and random.random() < WHOLE_PHRASES)
            phrase = next(known, words[at : at + 1])
            values = find_values(phrase, self._source) if len(phrase) == 1 else []
            if values and not is_article(values[0], phrase, self._source):
                written += render(*values[0][:3], self._target).split()
            elif (options := self._entries.get(phrase)) and not looks_like_name(tokens[at]):
                written += random.choices(list(options), list(options.values()))[0]
            else:
                written += tokens[at : at + len(phrase)]
            at += len(phrase)
        return written


def _pairs(model: Model) -> Iterator[tuple[Phrase, Phrase, float]]:
    """The short pairs of plain words in a phrase table, with their weights."""
    spans, columns = model.phrases.spans, [PHRASE_FEATURES.index(name) for name in POWERS]
    scores = model.phrases.features[:, columns] @ np.array(list(POWERS.values()))
    lengths = spans[:, 1::2] - spans[:, ::2]
    kept = ((lengths > 0) & (lengths <= LONGEST)).all(axis=1) & (scores > LEAST_SCORE)
    source = [model.source_words[symbol].lower() for symbol in model.arrays["source"].tolist()]
    target = [model.target_words[symbol].lower() for symbol in model.arrays["target"].tolist()]
    for (start, end, first, last), score in zip(spans[kept].tolist(), scores[kept].tolist(), strict=True):
        left, right = tuple(source[start:end]), tuple(target[first:last])
        if all(word[0].isalnum() for word in left + right):
            yield left, right, math.exp(score)
