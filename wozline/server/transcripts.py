"""Joins the readings of a turn's pieces into transcripts, with words and their confidence."""

import itertools
import math
from collections.abc import Sequence

from wozline.protocol.hypothesis import Transcript, Word
from wozline.server.recogniser import Reading, confidence
from wozline.server.whisper import Whisper

N_BEST = 5

Times = Sequence[float]  # when each token of a reading starts, and when the last one ends


def transcript(whisper: Whisper, readings: Sequence[Reading], times: Sequence[Times] = ()) -> Transcript:
    timed = itertools.zip_longest(readings, times)
    words = tuple(word for reading, starts in timed for word in _words(whisper, reading, starts))
    return Transcript(
        text=" ".join(word.text for word in words), confidence=confidence(readings), words=words
    )


def n_best(
    whisper: Whisper, best: Transcript, readings: Sequence[Reading], alternatives: Sequence[Sequence[Reading]]
) -> list[Transcript]:
    """`best`, then turns that differ from it in one piece. Their confidence falls as their odds do."""
    others = []
    for index, choices in enumerate(alternatives):
        for choice in choices:
            odds = math.exp(min(0, choice.log_probability - readings[index].log_probability))
            other = transcript(whisper, [*readings[:index], choice, *readings[index + 1 :]])
            others.append(other.model_copy(update={"confidence": best.confidence * odds}))
    distinct: dict[str, Transcript] = {}
    for each in [best, *sorted(others, key=lambda other: -other.confidence)]:
        distinct.setdefault("".join(c for c in each.text.casefold() if c.isalnum() or c == " "), each)
    return list(distinct.values())[:N_BEST]


def _words(whisper: Whisper, reading: Reading, times: Times | None) -> list[Word]:
    return [
        Word(
            text=word.text,
            confidence=round(reading.probability_of(word), 3),
            start=round(times[word.start], 2) if times else None,
            end=round(times[word.spoken[-1] + 1], 2) if times else None,
        )
        for word in whisper.words(reading.tokens)
    ]
