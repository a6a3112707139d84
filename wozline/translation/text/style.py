"""How a corpus writes its sentences, so that translations can be written the same way."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import BaseModel

from wozline.translation.text.language import Language
from wozline.translation.text.tokens import PAUSES, STOPS, is_word, tidy, tokenise

SHORTEST_SENTENCE = 8  # words; anything shorter may be a dictionary entry, which says nothing of style


class Style(BaseModel, frozen=True):
    tokenised: bool  # punctuation stands between spaces
    cased: bool  # it has capital letters at all
    capitalised: bool  # sentences start with one
    stopped: bool  # sentences end with a stop

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        stopped = [text for text in texts if text.endswith(STOPS)]
        full = stopped + [t for t in texts if not t.endswith(STOPS) and t.count(" ") >= SHORTEST_SENTENCE]
        full = full if 50 * len(full) >= len(texts) else list(texts)
        openers = {text.lstrip("¿¡\"' ").partition(" ")[0] for text in full}
        return cls(
            tokenised=_mostly(text[-2:-1] == " " for text in stopped if text[-1] == ".")
            or (_mostly(text[-2:-1] == " " for text in stopped) and not any(t[-1] == "." for t in stopped)),
            cased=any(text != text.lower() for text in texts),
            capitalised=_mostly(opener[:1].isupper() for opener in openers),
            stopped=2 * len(stopped) > len(full),
        )

    def split(self, text: str, language: Language) -> list[str]:
        return tidy(text).split() if self.tokenised else tokenise(text, language)

    def write(self, tokens: Sequence[str], language: Language, stop: str) -> str:
        """One sentence, or a piece of one. `stop` ends it, unless it has its own."""
        tokens = _punctuated(tokens, language, stop if self.stopped else "")
        text = " ".join(tokens)
        if not self.tokenised:
            text = re.sub(r" (?=[.,;:?!…%)\]”»](?:\s|$))|(?<=[¿¡(\[“«]) |(?<=[$£]) (?=\d)", "", text)
            text = re.sub(r'" ([^"]*?) "', r'"\1"', text)
            if language.elides:
                text = re.sub(r"(?<=[^\Wo]') ", "", text)
            for pattern, replacement in language.mends:
                text = re.sub(pattern, replacement, text)
        return text

    def join(self, pieces: Iterable[str]) -> str:
        text = " ".join(filter(None, pieces))
        if self.capitalised:
            opening = r"(^|(?<!\.\w)[.?!] )([¿¡\"“«( ]*)([^\W\d])"
            return re.sub(opening, lambda match: match[1] + match[2] + match[3].upper(), text)
        return text if self.cased else text.lower()


def _mostly(facts: Iterable[bool]) -> bool:
    counts = Counter(facts)
    return counts[True] > counts[False]


def _punctuated(tokens: Sequence[str], language: Language, stop: str) -> list[str]:
    """No stray pauses, a stop at the end, and opening marks that agree with it."""
    kept: list[str] = []
    for token in tokens:
        if token in STOPS and kept and kept[-1] in PAUSES + STOPS:
            kept.pop()
        if token not in PAUSES or (kept and kept[-1] not in (*PAUSES, *STOPS, "¿", "¡")):
            kept.append(token)
    if not any(map(is_word, kept)):
        return list(tokens)
    if stop and kept[-1] not in (*STOPS, "…", '"', "”", "»"):
        kept = [*kept[: -1 if kept[-1] in PAUSES else None], *[stop] * (kept[-1][-1] != "." or stop != ".")]
    for closing, opening in language.opening_marks.items():
        first = kept.index(opening) if opening in kept else 0
        if kept.count(opening) != kept.count(closing) and kept[-1] in STOPS:
            kept = [token for token in kept if token != opening]
            kept[first:first] = [opening] * (closing in kept)
    return kept
