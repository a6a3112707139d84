"""Ranks the translations of several engines by their confidence and by how far they agree."""

import math
import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from wozline.config.translation import DOUBTFUL, WHISPER
from wozline.protocol.hypothesis import Translation

ALTERNATIVES = 4  # that each engine is asked for
RUNNER_UP = 0.85
MOST_FOR_WHISPER = 0.9 * DOUBTFUL  # it can be fluent and wrong, and sure of itself


def consensus(opinions: Sequence[Sequence[Translation]], count: int) -> tuple[Translation, ...]:
    """Each opinion is one engine's list, best first. Every engine's best stays among the alternatives."""
    opinions = [opinion for opinion in opinions if opinion]
    firsts, others = [], []
    for index, opinion in enumerate(opinions):
        rivals = [other[0] for at, other in enumerate(opinions) if at != index]
        supported = [_supported(one, rivals) for one in _falling(opinion)]
        supported.sort(key=lambda one: -one.confidence)
        firsts.append(supported[0])
        others += supported[1:]
    distinct: dict[tuple[str, ...], Translation] = {}
    for group in (firsts, others):
        for translation in sorted(group, key=lambda one: (not one.text, -one.confidence)):
            distinct.setdefault(_words(translation.text), translation)
    return tuple(distinct.values())[: max(count, len(firsts))]


def _falling(opinion: Sequence[Translation]) -> Iterator[Translation]:
    """An engine's later choices start behind its first, and pass it only where others agree with them."""
    most = 1.0
    for translation in opinion:
        confidence = min(translation.confidence, most)
        yield translation.model_copy(update={"confidence": confidence})
        most = RUNNER_UP * confidence


def _supported(translation: Translation, rivals: Sequence[Translation]) -> Translation:
    """It is wrong only if its own engine is, and every engine that says the same."""
    words = _words(translation.text)
    # Sentences that differ in meaning still share small words, which the cube makes little of.
    backing = (one.confidence * Indel.normalized_similarity(words, _words(one.text)) ** 3 for one in rivals)
    confidence = 1 - (1 - translation.confidence) * math.prod(1 - share for share in backing)
    if translation.engine == WHISPER:
        confidence = min(confidence, MOST_FOR_WHISPER)
    return translation.model_copy(update={"confidence": confidence})


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|\?", text.lower()))
