"""Labelled sentences: their BIO tags, and the table that holds them."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, filterfalse
from pathlib import Path
from typing import NamedTuple

from wozline.errors import WozlineError, did_you_mean
from wozline.translation.grammar import Labelled

OUTSIDE = "O"
COLUMNS = ("intent", "tokens", "tags")
TAG = re.compile(rf"{OUTSIDE}|[BI]-\S+")
MOST_MISTAGGED = 0.01  # of the rows. Published corpora have a few; more is a mistake in the format.

log = logging.getLogger(__name__)


class Span(NamedTuple):
    name: str
    start: int
    end: int


def spans_of(tags: Sequence[str]) -> list[Span]:
    """An I- tag that continues nothing starts a span."""
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        if tag[0] == "I" and spans and (spans[-1].name, spans[-1].end) == (tag[2:], at):
            spans[-1] = spans[-1]._replace(end=at + 1)
        elif tag != OUTSIDE:
            spans.append(Span(tag[2:], at, at + 1))
    return spans


def character_spans(example: Labelled) -> list[Span]:
    """In the example's tokens, joined by spaces."""
    starts = [0, *accumulate(len(token) + 1 for token in example.tokens)]
    return [Span(name, starts[start], starts[end] - 1) for name, start, end in spans_of(example.tags)]


def tags_of(spans: Iterable[Span], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    for name, start, end in spans:
        tags[start:end] = [f"B-{name}", *[f"I-{name}"] * (end - start - 1)]
    return tags


def read_labelled(path: Path) -> list[Labelled]:
    """A row with no tags teaches its call type only."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise WozlineError(f"{path} is not UTF-8 text. Save the file as UTF-8.") from error
    rows = ((number, list(map(_cell, line.split("\t")))) for number, line in enumerate(lines, 1))
    for _, cells in rows:
        if set(names := [cell.lower() for cell in cells]) >= set(COLUMNS):
            break
    else:
        raise WozlineError(f"{path} has no header that names intent, tokens and tags, split by tabs.")
    examples, mistagged = [], []
    for number, cells in rows:
        if any(cells[len(names) :]):
            raise WozlineError(f"{path}, line {number}: it has more columns than the header.")
        if any(cells) and [cell.lower() for cell in cells] != names:
            row = dict(zip(names, cells, strict=False))
            place = f"{path}, line {number}"
            example = _example(place, *(row.get(name, "") for name in COLUMNS))
            if odd := next(filterfalse(TAG.fullmatch, example.tags), None):
                mistagged.append(f'{place}: the tag "{odd}" is not O, B-NAME or I-NAME.')
            examples.append(example._replace(tags=[]) if odd else example)
    if not examples:
        raise WozlineError(f"{path} holds no labelled sentences.")
    if len(mistagged) > MOST_MISTAGGED * len(examples):
        raise WozlineError(mistagged[0])
    if mistagged:
        log.warning("%s Rows with such tags (%d) teach their call type only.", mistagged[0], len(mistagged))
    # A call type that is typed in two cases keeps its commoner spelling.
    usual = {
        name.casefold(): name for name, _ in reversed(Counter(one.intent for one in examples).most_common())
    }
    return [example._replace(intent=usual[example.intent.casefold()]) for example in examples]


def renamed(examples: Sequence[Labelled], changes: Iterable[str]) -> list[Labelled]:
    """Each change reads OLD=NEW. Corpora that were joined often have two names for one call type."""
    intents, names = {example.intent for example in examples}, {}
    for change in changes:
        old, _, new = change.partition("=")
        if not new:
            raise WozlineError(f'"{change}" does not read OLD=NEW.')
        if old not in intents:
            raise WozlineError(f'No sentence has the call type "{old}".{did_you_mean(old, intents)}')
        names[old] = new
    return [example._replace(intent=names.get(example.intent, example.intent)) for example in examples]


def _cell(text: str) -> str:
    """Spreadsheets quote a cell and double the quotes inside it. Any other quote is a token."""
    quoted = re.fullmatch(r'"(?! )((?:[^"]|"")*)"', text.strip())
    return (quoted[1].replace('""', '"') if quoted else text).strip()


def _example(place: str, intent: str, tokens: str, tags: str) -> Labelled:
    example = Labelled(intent, tokens.split(), tags.split())
    if not intent or not tokens:
        raise WozlineError(f"{place}: a row needs an intent and its tokens, split by a tab.")
    if tags and len(example.tags) != len(example.tokens):
        raise WozlineError(f"{place}: {len(example.tokens)} tokens have {len(example.tags)} tags.")
    return example
