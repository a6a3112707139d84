"""Ranks the translations of several engines by their confidence and by how far they agree."""

import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from wozline.config.translation import DOUBTFUL, WHISPER
from wozline.protocol.hypothesis import Translation

ALTERNATIVES = 4  # that each engine is asked for
MOST_FOR_WHISPER = 0.9 * DOUBTFUL  # it can be fluent and wrong, and sure of itself


def consensus(opinions: Sequence[Sequence[Translation]], count: int) -> tuple[Translation, ...]:
    """Each opinion is one engine's list, best first. Every engine's best stays among the alternatives."""
    opinions = [opinion for opinion in opinions if opinion]
    firsts, others = [], []
    for index, opinion in enumerate(opinions):
        rivals = [other[0] for at, other in enumerate(opinions) if at != index]
        supported = sorted((_supported(one, rivals) for one in opinion), key=lambda one: -one.confidence)
        firsts.append(supported[0])
        others += supported[1:]
    distinct: dict[tuple[str, ...], Translation] = {}
    for group in (firsts, others):
        for translation in sorted(group, key=lambda one: (not one.text, -one.confidence)):
            distinct.setdefault(_words(translation.text), translation)
    return tuple(distinct.values())[: max(count, len(firsts))]


def _supported(translation: Translation, rivals: Sequence[Translation]) -> Translation:
    """It is wrong only if its own engine is, and every engine that says the same."""
    words = _words(translation.text)
    # Unrelated sentences share a word or two by chance, which the square makes little of.
    backing = (one.confidence * Indel.normalized_similarity(words, _words(one.text)) ** 2 for one in rivals)
    doubt = math.prod(1 - share * translation.confidence**0.5 for share in backing)
    confidence = 1 - (1 - translation.confidence) * doubt
    if translation.engine == WHISPER:
        confidence = min(confidence, MOST_FOR_WHISPER)
    return translation.model_copy(update={"confidence": confidence})


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|\?", text.lower()))
