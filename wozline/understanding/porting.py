"""Carries labelled sentences into another language, or a model's reach to one.

The two ways are those of García et al., "Obtaining parallel corpora for Multilingual Spoken Language
Understanding tasks".
"""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, cycle, islice, pairwise, zip_longest
from pathlib import Path
from random import Random

from wozline.errors import WozlineError
from wozline.translation import learned
from wozline.translation.first_use import grammar_model
from wozline.translation.grammar import STARTER_GRAMMAR, Labelled
from wozline.translation.learned.model import Model as TranslationModel
from wozline.translation.material import GrammarFolder, Languages
from wozline.understanding.concepts import Concepts
from wozline.understanding.dictionary import Dictionary
from wozline.understanding.labelled import Span, spans_of, tags_of
from wozline.understanding.model import Model
from wozline.understanding.projection import locate
from wozline.understanding.training import train
from wozline.understanding.words import MARKS, resplit, split

MOST_DECODED = 1500  # sentences for each engine; decoding is the slow part
MOST_DRAWN, MOST_DRAWS = 16_000, 10  # from the dictionary: in all, and of one sentence
MOST_ORIGINALS = 3000
LOOSEST = 60  # per cent alike

Segment = tuple[str, list[str]]  # a concept's name, or none, and its words


def starter_translators(languages: Languages) -> list[Path]:
    """The starter grammar's, for its everyday words. It leads back into the language of the labels."""
    grammar, (source, target) = GrammarFolder(STARTER_GRAMMAR), languages
    return [grammar_model(grammar, (target, source))] if grammar.covers(languages) else []


def train_on_target(
    examples: Sequence[Labelled],
    languages: Languages,
    translators: Sequence[Path],
    concepts: Concepts | None = None,
) -> Model:
    """Every translator lends its phrases, and those that lead into the target translate sentences too."""
    onward, _ = _by_direction(translators, languages)
    chosen = [resplit(example, languages[0]) for example in balanced(examples, MOST_DRAWN)]
    dictionary, random = Dictionary(translators, languages), Random(0)
    repeated = islice(cycle(chosen), min(MOST_DRAWN, MOST_DRAWS * len(chosen)))
    ported = [_drawn(example, dictionary, random) for example in repeated]
    for folder in onward:
        ported += translated(chosen[:MOST_DECODED], learned.load(folder))
    # Borrowed words stay as they are in speech, even where an engine translates them.
    originals = [example._replace(tags=[]) for example in chosen[:MOST_ORIGINALS]]
    return train([], languages[1], generated=ported + originals, concepts=concepts)


def for_test_on_source(
    examples: Sequence[Labelled],
    languages: Languages,
    translators: Sequence[Path],
    concepts: Concepts | None = None,
) -> Model:
    """A model in the language of the labels, which carries the translators that lead into it."""
    onward, back = _by_direction(translators, languages)
    if onward:
        source, target = languages
        raise WozlineError(f"To test on the source, {onward[0]} must go from {target} to {source}.")
    return dataclasses.replace(train(examples, languages[0], concepts=concepts), translators=back)


def _by_direction(translators: Sequence[Path], languages: Languages) -> tuple[list[Path], list[Path]]:
    between = " and ".join(languages)
    if not translators:
        raise WozlineError(f"Porting needs a translator between {between}. Name one with --translator.")
    found: dict[Languages, list[Path]] = {languages: [], languages[::-1]: []}
    for folder in translators:
        manifest = TranslationModel.load(folder).manifest
        if (direction := (manifest.source, manifest.target)) not in found:
            raise WozlineError(f"{folder} translates {' to '.join(direction)}, not between {between}.")
        found[direction].append(folder)
    return found[languages], found[languages[::-1]]


def balanced(examples: Sequence[Labelled], most: int) -> list[Labelled]:
    """A sample that takes from each call type in turn, so that rare ones keep all their sentences."""
    kinds: defaultdict[str, dict[str, Labelled]] = defaultdict(dict)
    for example in Random(0).sample(examples, len(examples)):
        kinds[example.intent][" ".join(example.tokens).lower()] = example
    return list(filter(None, chain(*zip_longest(*(kind.values() for kind in kinds.values())))))[:most]


def translated(examples: Sequence[Labelled], engine: learned.LearnedTranslator) -> Iterator[Labelled]:
    """Each sentence whole, with its labels projected, and again segment by segment.

    A whole translation in which a concept cannot be found teaches its call type only.
    """

    @cache
    def words_for(text: str) -> list[str]:
        return [word.text for word in split(engine.translate_text(text), engine.target)]

    for example in examples:
        whole = words_for(_text(example.tokens))
        segments = list(_segments(example)) if spans_of(example.tags) else []
        pieces = [(name, _fragment(words, words_for(_text(words)))) for name, words in segments]
        places = locate([(name, " ".join(words)) for name, words in pieces if name], whole, LOOSEST)
        found = example.tags and all(places)
        yield Labelled(example.intent, whole, tags_of(filter(None, places), len(whole)) if found else [])
        if places and all(words for name, words in pieces if name):
            yield _joined(example.intent, pieces)


def _drawn(example: Labelled, dictionary: Dictionary, random: Random) -> Labelled:
    # The capital that opens a sentence marks no name.
    lowered = example._replace(tokens=[word.lower() for word in example.tokens[:1]] + example.tokens[1:])
    pieces = [(name, dictionary.translate(words, random)) for name, words in _segments(lowered)]
    joined = _joined(example.intent, pieces)
    return joined if example.tags else joined._replace(tags=[])


def _segments(example: Labelled) -> Iterator[Segment]:
    """The concepts and the nameless stretches between them."""
    names = {span.start: span.name for span in spans_of(example.tags)}
    cuts = {0, len(example.tokens), *names, *(span.end for span in spans_of(example.tags))}
    for start, end in pairwise(sorted(cuts)):
        yield names.get(start, ""), example.tokens[start:end]


def _text(tokens: Sequence[str]) -> str:
    return re.sub(r" (?=[.,?!]( |$)|n't|'\w)|(?<=\w') ", "", " ".join(tokens))


def _fragment(original: Sequence[str], words: Sequence[str]) -> list[str]:
    """Without the stop and the capital that an engine gives to what it takes for a sentence."""
    return [word.lower() if "".join(original).islower() else word for word in words if word not in MARKS]


def _joined(intent: str, pieces: Sequence[Segment]) -> Labelled:
    tokens: list[str] = []
    spans = []
    for name, words in pieces:
        if name:
            spans.append(Span(name, len(tokens), len(tokens) + len(words)))
        tokens += words
    return Labelled(intent, tokens, tags_of(spans, len(tokens)))
