"""The words of a turn, split in one way for training and for understanding."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wozline.translation.grammar import Labelled
from wozline.translation.text.categories import NUMBER, find_values
from wozline.translation.text.language import rules, unaccented
from wozline.translation.text.tokens import STOPS, fluent, tidy
from wozline.understanding.labelled import Span, character_spans, tags_of

LONGEST_TURN = 300  # words; the rest is not read
WORD = re.compile(
    r"\d+(?:[:.,]\d+)+|(?i:[ap]\.m\b\.?)|\w[\w\u0300-\u036f]*(?:-\w+)*(?:['’](?=\s?\w)|-(?!\S))?|[.?!,€$£]"
)
MARKS = (*STOPS, ",")


class Word(NamedTuple):
    text: str
    start: int  # characters
    end: int


def split(text: str, language: str) -> list[Word]:
    """Without fillers and false starts."""
    found = zip(range(LONGEST_TURN), WORD.finditer(text), strict=False)
    words = [Word(tidy(match[0]), *match.span()) for _, match in found]
    return [words[at] for at in fluent([word.text for word in words], rules(language))]


def resplit(example: Labelled, language: str) -> Labelled:
    """Whatever its own tokens were, the example in the words that `split` gives."""
    tagged = labelled(example.intent, " ".join(example.tokens), character_spans(example), language)
    return tagged if example.tags else tagged._replace(tags=[])


def labelled(label: str, text: str, spans: Sequence[tuple[str, int, int]], language: str) -> Labelled:
    """Tokens and BIO tags, from a text and the spans of its concepts in characters."""
    words = split(text, language)
    filled = (span for span in word_spans(words, spans) if span.end > span.start)
    return Labelled(label, [word.text for word in words], tags_of(filled, len(words)))


def word_spans(words: Sequence[Word], spans: Sequence[tuple[str, int, int]]) -> list[Span]:
    """The words that each span of characters touches."""
    starts, ends = [word.start for word in words], [word.end for word in words]
    return [Span(name, bisect_right(ends, start), bisect_left(starts, end)) for name, start, end in spans]


def unmarked(example: Labelled) -> Labelled:
    """As a recogniser may write it: in lower case, with no punctuation."""
    kept = [at for at, token in enumerate(example.tokens) if token not in MARKS]
    tags = [example.tags[at] for at in kept] if example.tags else []
    return Labelled(example.intent, [example.tokens[at].lower() for at in kept], tags)


@lru_cache(maxsize=1 << 16)
def general(word: str, language: str) -> str:
    """The word in plain lower case, or the class of a number, an hour, a month or a weekday."""
    word, known = word.lower(), rules(language)
    values = [] if word in known.numbers.one else find_values([word], known)
    if not values:
        return unaccented(word)
    return values[0].category + (str(min(len(values[0].value), 4)) if values[0].category == NUMBER else "")
