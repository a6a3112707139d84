"""Finding redacted words in texts, and what derives from them in a call's journal."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from wozline.corpus.markup import MarkupError, resolve
from wozline.corpus.texts import REDACTED
from wozline.protocol import entries
from wozline.protocol.hypothesis import Hypothesis


def phrases(words: str) -> list[str]:
    """The words as given and, if they are markup, as each transcript has them."""
    with suppress(MarkupError):
        return [words, *resolve(words)]
    return [words]


def telling(words: str) -> list[str]:
    """The whole phrase, and each name or long number in it."""
    parts = re.findall(r"\w+", words)
    return [*phrases(words), *(part for part in parts if len(part) > 2 and not part.islower())]


def any_of(wanted: Iterable[str]) -> re.Pattern[str]:
    """However they are spaced and punctuated."""
    choices = "|".join(filter(None, (r"\W*".join(re.findall(r"\w+", phrase)) for phrase in wanted)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def cleaned(
    journal: Sequence[entries.Entry], words: str, start: float, end: float, wiped: Collection[int]
) -> Iterator[entries.Entry]:
    """Each entry, without what it holds of the words said between `start` and `end` in the `wiped` turns."""
    repeated, reads_back = any_of([*telling(words), *_derived(journal, wiped)]), False
    for entry in journal:
        changes: dict[str, object] = {}
        match entry:
            case entries.Heard() if entry.turn in wiped:
                changes = {"hypothesis": Hypothesis(model=entry.hypothesis.model)}
            case entries.Replied() if entry.turn in wiped:
                changes = {"source": REDACTED, "translation": REDACTED}
            case entries.KeyPressed() if start <= entry.at <= end:
                changes = {"key": REDACTED}
            case entries.Enquired() if entry.at >= start:
                changes = {"values": dict.fromkeys(entry.values, REDACTED)}
                # The automaton says values in words of its own, which no search would find.
                reads_back = bool(entry.values) and (
                    entry.question == "confirm" or entry.status == "answered"
                )
            case entries.PromptStarted() if entry.at >= start:
                if reads_back or repeated.search(entry.text):
                    changes = {"text": REDACTED, "digest": ""}
            case entries.TurnEnded():
                reads_back = False
        yield entry.model_copy(update=changes)


def _derived(journal: Iterable[entries.Entry], wiped: Collection[int]) -> Iterator[str]:
    """What the station may have said of these turns: their translations, and concepts as it misheard them."""
    for entry in journal:
        if isinstance(entry, entries.Replied) and entry.turn in wiped:
            yield entry.translation
        elif isinstance(entry, entries.Heard) and entry.turn in wiped and entry.hypothesis.meaning:
            for concept in entry.hypothesis.meaning.concepts:
                yield from (concept.text, str(concept.value or ""))
