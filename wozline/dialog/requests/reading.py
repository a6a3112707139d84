"""What a caller said since the last prompt, read in the light of what was asked."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import fuzz

from wozline.dialog.events import Recognised
from wozline.dialog.requests.forms import Forms, Slot, Value
from wozline.protocol.hypothesis import OTHER
from wozline.translation.text.language import unaccented
from wozline.understanding.concepts import Concepts
from wozline.understanding.labelled import Span
from wozline.understanding.values import ValueReader
from wozline.understanding.words import split

YES, NO, DONE, REPEAT = "yes", "no", "done", "repeat"

_ALIKE = 80  # per cent, between a misheard word and a choice's
_SHORTEST_ALIKE = 5  # letters
_SHORT_ANSWER = 9  # words


@dataclass(frozen=True)
class Mention:
    concept: str
    value: Value | None
    start: int  # characters
    end: int
    confidence: float
    replaced: bool = False  # the caller has put it aside


@dataclass(frozen=True)
class Said:
    text: str
    type: str | None  # none unless the study has forms for it
    confidence: float
    answer: str | None  # yes, no, done or repeat
    objects: bool  # to what the station has said
    mentions: tuple[Mention, ...]
    topics: frozenset[str]
    weakest: float  # the confidence of its most doubtful word

    @property
    def other_words(self) -> int:
        """How many words give no value."""
        words = re.finditer(r"\w+", self.text)
        return sum(not any(one.start <= word.start() < one.end for one in self.mentions) for word in words)


def find(phrases: Sequence[str], text: str) -> list[re.Match[str]]:
    """Case and accents do not count, and a * stands for the rest of a word."""
    return list(_pattern(tuple(phrases)).finditer(_plain(text))) if phrases else []


@functools.lru_cache(maxsize=16)
def _plain(text: str) -> str:
    """Letter for letter, so that places in it are places in the text."""
    return "".join(unaccented(letter.lower())[:1] or " " for letter in text.replace("’", "'"))


@functools.lru_cache(maxsize=1024)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    plain = (" ".join(unaccented(phrase.lower()).replace("’", "'").split()) for phrase in phrases)
    escaped = map(re.escape, sorted(plain, key=len, reverse=True))
    return re.compile(rf"\b(?:{'|'.join(escaped)})\b".replace(r"\*", r"\w*"))


class Reader:
    def __init__(self, forms: Forms, concepts: Concepts) -> None:
        self._forms = forms
        self._phrases = concepts.choices
        self._values = ValueReader(
            Concepts(dates=["date"], hours=["hour"], numbers=["number"]), forms.language
        )

    def said(self, turns: Sequence[Recognised]) -> Said:
        """A pause may have cut one sentence into several turns."""
        text, mentions = "", list[Mention]()
        for turn in turns:
            mentions += self._mentions(turn, len(text))
            text += f"{turn.text} "
        meanings = [turn.meaning for turn in turns if turn.meaning]
        best = max(meanings, key=lambda meaning: (meaning.type != OTHER, meaning.confidence))
        answer = self._answer(text, best.answer, best.confidence)
        objects = (
            bool(find(self._forms.words.wrong, text))
            and answer != YES
            and (answer == NO or best.type == OTHER)
        )
        return Said(
            text,
            best.type if best.type in self._forms.types else None,
            best.confidence,
            NO if objects else answer,
            objects,
            tuple(sorted(mentions, key=lambda mention: mention.start)),
            frozenset(name for name, phrases in self._forms.topics.items() if find(phrases, text)),
            min(_confidence(turn, 0, len(turn.text)) for turn in turns),
        )

    def as_value(self, text: str, slot: Slot, today: date) -> Value | None:
        """For words that the model has not labelled, where the question tells what they are."""
        if slot.kind == "choice":
            return self._nearest(text, slot)
        tokens = [word.text for word in split(text, self._forms.language)]
        (value,) = self._values.read(tokens, [Span(str(slot.kind), 0, len(tokens))], today)
        return None if isinstance(value, float) else value

    def _answer(self, text: str, guess: str | None, confidence: float) -> str | None:
        """A wrong one ends a call or books a room, so the model's guess needs a word to bear it out."""
        words = self._forms.words
        found = {name: find(phrases, text) for name, phrases in words}
        short = len(text.split()) <= _SHORT_ANSWER
        if guess == REPEAT and short and (found[REPEAT] or confidence >= self._forms.sure):
            return REPEAT
        opening = next((name for name in (NO, YES) if any(_opens(one) for one in found[name])), None)
        if guess == DONE and found[DONE] and short and opening != YES:
            return DONE
        if opening:
            return opening
        return guess if guess in (YES, NO) and found[guess] and short else None

    def _mentions(self, turn: Recognised, offset: int) -> Iterator[Mention]:
        spans = [
            (one.name, None if isinstance(one.value, float) else one.value, one.start, one.end, one.replaced)
            for one in (turn.meaning.concepts if turn.meaning else ())
        ]
        # A word from a concept's list counts even where the model passed over it.
        for concept, choices in self._phrases.items():
            for key, phrases in choices.items():
                for match in find(phrases, turn.text):
                    overlapping = [
                        s for s in spans if s[0] == concept and s[2] < match.end() and match.start() < s[3]
                    ]
                    if not any(span[1] for span in overlapping):
                        spans = [span for span in spans if span not in overlapping]
                        spans.append((concept, key, *match.span(), False))
        for concept, value, start, end, replaced in spans:
            yield Mention(
                concept, value, offset + start, offset + end, _confidence(turn, start, end), replaced
            )

    def _nearest(self, text: str, slot: Slot) -> str | None:
        known, heard = self._phrases.get(str(slot.concept), {}), unaccented(text.lower())
        scores = [
            (fuzz.partial_ratio(stem, f" {heard} "), len(stem), key)
            for key in slot.choices
            for phrase in known.get(key, [key])
            if len(stem := unaccented(phrase.lower().rstrip("*"))) >= _SHORTEST_ALIKE or find([phrase], text)
            if len(stem) <= len(heard) + 2
        ]
        score, _, key = max(scores, default=(0, 0, ""))
        return key if score >= _ALIKE else None


def _opens(match: re.Match[str]) -> bool:
    """A word that stands first and apart, unlike the "si" of "si è rotto"."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    return not before.strip() and (len(after.split()) <= 3 or after[0] in ",.!;:")


def _confidence(turn: Recognised, start: int, end: int) -> float:
    at, inside = 0, []
    for word in turn.words:
        if at < end and start < at + len(word.text):
            inside.append(word.confidence)
        at += len(word.text) + 1
    return min(inside, default=turn.confidence)
