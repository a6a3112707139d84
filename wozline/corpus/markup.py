"""Dual transcription: one text whose /translation/acoustic/ patterns give both transcripts."""

import functools
import re
import unicodedata
from typing import NamedTuple, Protocol

from wozline.errors import WozlineError
from wozline.translation.text.categories import HOUR, find_values, render
from wozline.translation.text.language import rules
from wozline.translation.text.numbers import LARGEST_SPELLED

SYMBOLS = "€$£%&@+="  # said as words that the transcriber must supply

_PIECE = re.compile(r"\\[\\/]|/|[^\\/]+|\\")
_PATTERN_OR_TOKEN = re.compile(r"/(?:(?:\\.|[^\\/])*/){2}|(?P<plain>(?:\\.|[^\\/\s])+)")
_LETTERS = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*"
# A final apostrophe belongs to a short word (po'), and closes a quotation after a longer one.
_TYPED = re.compile(
    rf"(?P<number>\d+(?:[.,:]\d+)*(?:[°ºª]|(?:st|nd|rd|th)\b)?)"
    rf"|(?P<word>[^\W\d_]{{1,2}}['’](?!\w)|{_LETTERS}(?:['’-]{_LETTERS})*(?:['’](?=\d))?)"
    r"|."
)
_SPOKEN = re.compile(rf"\[[^\[\]\s]+\]|\$?\w+(?:['-]\w+)*(?:(?<!\w{{3}})')?(?:\\\d+)?|[{SYMBOLS}]")


class MarkupError(WozlineError):
    def __init__(self, column: int, cause: str) -> None:
        super().__init__(f"column {column}: {cause}")
        self.column, self.cause = column, cause


class Dual(NamedTuple):
    translation: str
    acoustic: str


class Written(Protocol):
    """A revision, or just these columns of it."""

    @property
    def language(self) -> str: ...
    @property
    def layer(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def is_transcript(self) -> bool: ...


def resolve(markup: str) -> Dual:
    """Both transcripts, each on one line."""
    return Dual(*(" ".join(text.split()) for text in _substituted(markup)))


def escape(text: str) -> str:
    """Markup that gives `text` in both transcripts."""
    return re.sub(r"/|\\(?!\d)", r"\\\g<0>", text)


def prefill(text: str, language: str) -> str:
    """Plain text as markup, whose acoustic form has no punctuation and has its numbers in words."""
    lines = (" ".join(_prefill_token(token, language) for token in line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def spell_out(markup: str, language: str) -> str:
    """Markup whose numbers outside patterns have got their words, as in pre-filled text."""

    def spelled(found: re.Match[str]) -> str:
        is_number = found["plain"] and re.search(r"\d", found[0]) and "\\" not in found[0]
        return _prefill_token(found[0], language) if is_number else found[0]

    return _PATTERN_OR_TOKEN.sub(spelled, markup)


def spoken_words(acoustic: str) -> list[str]:
    """The words and [noises] of an acoustic transcript, as the lexicon spells them."""
    text = unicodedata.normalize("NFC", acoustic.lower()).replace("’", "'")
    return _SPOKEN.findall(re.sub(r'(?<=\w)"(?=\w)', "'", text))


def is_noise(word: str) -> bool:
    return word.startswith("[")


def holds_markup(revision: Written) -> bool:
    return revision.layer == "reviewed" and revision.is_transcript


def markup_text(revision: Written) -> str:
    """A transcript of any layer, as markup."""
    return revision.text if holds_markup(revision) else prefill(revision.text, revision.language)


def plain_lines(revision: Written) -> list[str]:
    """A revision as a reader or a translator takes it, with the line breaks that its author put in."""
    text = _substituted(revision.text).translation if holds_markup(revision) else revision.text
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def plain_text(revision: Written) -> str:
    return " ".join(plain_lines(revision))


def _substituted(markup: str) -> Dual:
    translation, acoustic = [], []
    slashes: list[int] = []  # the columns of those in the open pattern
    for piece in _PIECE.finditer(markup):
        if piece[0] == "/":
            slashes = [] if len(slashes) == 2 else [*slashes, piece.start() + 1]
            continue
        text = piece[0][-1] if piece[0][0] == "\\" else piece[0]
        if len(slashes) != 2:
            translation.append(text)
        if len(slashes) != 1:
            acoustic.append(text)
    if slashes:
        raise MarkupError(
            _first_unclosed(markup) or slashes[0],
            r"this pattern is not closed. Write /translation/acoustic/, or \/ for a slash.",
        )
    return Dual("".join(translation), "".join(acoustic))


def _first_unclosed(markup: str) -> int | None:
    """A missing slash shifts every later pattern, so the fault seldom lies where the text runs out.

    It is the first pattern that swallows the start of another, which shows as a side that ends in a space,
    or as a mark of punctuation with words for its acoustic side.
    """
    at = [piece.start() for piece in _PIECE.finditer(markup) if piece[0] == "/"]
    for first, second, third in zip(at[::3], at[1::3], at[2::3], strict=False):
        written, said = markup[first + 1 : second], markup[second + 1 : third]
        swallows_words = len(written.split()) > 1 and not re.search(r"\w", said)
        swallows_space = said.strip() and said[0] == " " and not re.search(r"\w", written)
        if swallows_words or swallows_space or (written[-1:] == " " and written.strip()):
            return first + 1
    return None


@functools.lru_cache(maxsize=20_000)
def _prefill_token(token: str, language: str) -> str:
    parts: list[str] = []
    written, said = "", list[str]()  # a run of marks and numbers, which becomes one pattern

    def close_run(word_follows: bool) -> None:
        spoken = " ".join(said)
        if parts and word_follows and not spoken:
            spoken = " "
        elif spoken:
            spoken = " " * bool(parts and parts[-1][-1] not in "'’") + spoken + " " * word_follows
        parts.append(f"/{escape(written)}/{spoken}/")

    for piece in _TYPED.finditer(token):
        if piece["word"]:
            if written:
                close_run(word_follows=True)
            written, said = "", []
            parts.append(piece[0])
        else:
            written += piece[0]
            if piece["number"]:
                said.append(_spelled(piece[0], language))
            elif piece[0] in SYMBOLS:
                said.append(piece[0])
    if written:
        close_run(word_follows=False)
    return escape(token) if written == token and said == [token] else "".join(parts)


def _spelled(number: str, language: str) -> str:
    known = rules(language)
    if not known.numbers.cardinals:
        return number
    slot = next(iter(find_values([number], known)), None)
    if slot and slot.category == HOUR:
        hour, _, minutes = slot.value.partition(":")
        number = hour if minutes == "00" else known.hours.spell(slot.value, "words")
    elif slot:
        number = render(slot.category, slot.value, "words", language)
    if not re.search(r"\d", number):
        return number
    return " ".join(
        known.numbers.spell_digits(digits)
        if digits[0] == "0" or len(digits) > len(str(LARGEST_SPELLED))
        else known.numbers.spell(int(digits))
        for digits in re.findall(r"\d+", number)
    )
