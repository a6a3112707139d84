"""Carries labelled sentences into another language, or a model's reach to one.

The two ways are those of García et al., "Obtaining parallel corpora for Multilingual Spoken Language
Understanding tasks".
"""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from pathlib import Path
from random import Random

from wozline.errors import WozlineError
from wozline.translation import learned
from wozline.translation.grammar import Labelled
from wozline.understanding.concepts import Concepts
from wozline.understanding.labelled import Span, spans_of, tags_of
from wozline.understanding.model import Model
from wozline.understanding.projection import locate
from wozline.understanding.training import train
from wozline.understanding.words import MARKS, split

Engine = Callable[[list[str]], list[str]]  # a translation for each text

MOST_TRANSLATED = 6000  # sentences; translating is the slow part
LOOSEST = 60  # per cent alike


def port(
    examples: Sequence[Labelled],
    languages: tuple[str, str],
    translators: Sequence[Path],
    concepts: Concepts | None = None,
) -> Model:
    """Trains on the target with translators that lead into it. With ones from it, tests on the source."""
    source, target = languages
    engines = [learned.load(folder) for folder in translators]
    directions = {(engine.source, engine.target) for engine in engines}
    if directions == {(target, source)}:
        return dataclasses.replace(train(examples, source, concepts=concepts), translators=translators)
    if directions != {languages}:
        raise WozlineError(
            f"The translators must all go from {source} to {target}, or all from {target} to {source}. "
            f"These go {' and '.join(sorted(f'from {one} to {other}' for one, other in directions))}."
        )
    return train_on_target(balanced(examples, MOST_TRANSLATED), target, list(map(batch, engines)), concepts)


def batch(translator: learned.LearnedTranslator) -> Engine:
    return lambda texts: list(map(translator.translate_text, texts))


def balanced(examples: Sequence[Labelled], most: int) -> list[Labelled]:
    """A sample that takes from each call type in turn, so that rare ones keep all their sentences."""
    kinds: defaultdict[str, dict[str, Labelled]] = defaultdict(dict)
    for example in Random(0).sample(examples, len(examples)):
        kinds[example.intent][" ".join(example.tokens).lower()] = example
    return list(filter(None, chain(*zip_longest(*(kind.values() for kind in kinds.values())))))[:most]


def train_on_target(
    examples: Sequence[Labelled], language: str, engines: Sequence[Engine], concepts: Concepts | None = None
) -> Model:
    # Names and borrowed words stay as they are in speech, even where an engine translates them.
    originals = [example._replace(tags=[]) for example in examples]
    ported = [one for engine in engines for one in translated(examples, language, engine)]
    return train([], language, generated=ported + originals, concepts=concepts)


def translated(examples: Sequence[Labelled], language: str, engine: Engine) -> Iterator[Labelled]:
    """Each sentence whole, with its labels projected, and again segment by segment.

    A whole translation in which a concept cannot be found teaches its call type only.
    """
    segmented = [list(_segments(example)) for example in examples]
    texts = [_text(one.tokens) for one in examples] + [text for one in segmented for _, text in one]
    texts = [text for text in dict.fromkeys(texts) if text.strip("".join(MARKS) + " ")]
    said = {
        text: [word.text for word in split(translation, language)]
        for text, translation in zip(texts, engine(texts), strict=True)
    }
    for example, segments in zip(examples, segmented, strict=True):
        whole = said.get(_text(example.tokens), [])
        pieces = [(name, _fragment(text, said.get(text, []))) for name, text in segments]
        places = locate([(name, " ".join(words)) for name, words in pieces if name], whole, LOOSEST)
        found = example.tags and all(places)
        yield Labelled(example.intent, whole, tags_of(filter(None, places), len(whole)) if found else [])
        if places and all(words for name, words in pieces if name):
            yield _joined(example.intent, pieces)


def _segments(example: Labelled) -> Iterator[tuple[str, str]]:
    """The concepts and the nameless stretches between them."""
    names = {span.start: span.name for span in spans_of(example.tags)}
    cuts = {0, len(example.tokens), *names, *(span.end for span in spans_of(example.tags))}
    for start, end in pairwise(sorted(cuts)):
        yield names.get(start, ""), _text(example.tokens[start:end])


def _text(tokens: Sequence[str]) -> str:
    return re.sub(r" (?=[.,?!]( |$)|n't|'\w)|(?<=\w') ", "", " ".join(tokens))


def _fragment(original: str, words: Sequence[str]) -> list[str]:
    """Without the stop and the capital that an engine gives to what it takes for a sentence."""
    return [word.lower() if original.islower() else word for word in words if word not in MARKS]


def _joined(intent: str, pieces: Sequence[tuple[str, list[str]]]) -> Labelled:
    tokens: list[str] = []
    spans = []
    for name, words in pieces:
        if name:
            spans.append(Span(name, len(tokens), len(tokens) + len(words)))
        tokens += words
    return Labelled(intent, tokens, tags_of(spans, len(tokens)))
