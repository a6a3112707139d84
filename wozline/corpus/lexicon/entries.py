"""A study's reviewed pronunciations."""

from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wozline.corpus.lexicon.pronouncing import LONGEST_WORD, phoneme_inventory, split_variant
from wozline.corpus.markup import is_noise, spoken_words
from wozline.corpus.tables.base import now
from wozline.corpus.tables.lexicon import LexiconEntry
from wozline.errors import WozlineError, did_you_mean

MOST_VARIANTS = 99


def save_entry(
    session: Session,
    language: str,
    word: str,
    phonemes: str,
    *,
    variant: int | None = 1,
    non_word: bool = False,
    author: str,
) -> LexiconEntry:
    """Add or replace a pronunciation. With no `variant`, it takes the word's next number."""
    word = _headword(word)
    if variant is None:
        last = select(func.max(LexiconEntry.variant)).filter_by(language=language, word=word)
        # Number 1 is the standard pronunciation, which the rules give until someone reviews it.
        variant = (session.scalar(last) or 1) + 1
    if not 1 <= variant <= MOST_VARIANTS:
        raise WozlineError(f"Variants are numbered from 1 to {MOST_VARIANTS}, not {variant}.")
    key = {"language": language, "word": word, "variant": variant}
    phonemes = _checked(phonemes, language)
    return session.merge(
        LexiconEntry(**key, phonemes=phonemes, non_word=non_word, author=author, updated_at=now())
    )


def remove_entry(session: Session, language: str, word: str, variant: int) -> None:
    key = language, _headword(word), variant
    known = session.get(LexiconEntry, key) if 1 <= variant <= MOST_VARIANTS else None
    if not known:
        raise WozlineError(f"The lexicon has no entry {word}\\{variant}.")
    session.delete(known)


def entries(
    session: Session, language: str, *, search: str = "", limit: int | None = None, offset: int = 0
) -> list[LexiconEntry]:
    query = (
        select(LexiconEntry).filter_by(language=language).order_by(LexiconEntry.word, LexiconEntry.variant)
    )
    if search:
        query = query.where(LexiconEntry.word.contains(search.lower(), autoescape=True))
    return list(session.scalars(query.limit(limit).offset(offset)))


def describe(entry: LexiconEntry) -> dict[str, Any]:
    names = ("language", "word", "variant", "phonemes", "non_word", "author")
    return {name: getattr(entry, name) for name in names} | {
        "updated_at": entry.updated_at.isoformat(timespec="seconds")
    }


def reviewed_words(session: Session, language: str, among: set[str] | None = None) -> set[tuple[str, int]]:
    query = select(LexiconEntry.word, LexiconEntry.variant).filter_by(language=language)
    if among is not None:
        query = query.where(LexiconEntry.word.in_(among))
    return {(word, variant) for word, variant in session.execute(query)}


def unknown_words(session: Session, language: str, acoustic: str) -> list[str]:
    said = {word: split_variant(word) for word in spoken_words(acoustic) if not is_noise(word)}
    known = reviewed_words(session, language, {word for word, _ in said.values()})
    return [word for word, key in said.items() if key not in known]


def _headword(text: str) -> str:
    words = spoken_words(text)
    if len(words) != 1 or len(text) > LONGEST_WORD or is_noise(words[0]) or "\\" in text:
        raise WozlineError(f'"{text[:LONGEST_WORD]}" is not one word. Give it without a variant\'s number.')
    return words[0]


def _checked(text: str, language: str) -> str:
    phonemes, inventory = text.split(), phoneme_inventory(language)
    if not 0 < len(text) <= 5 * LONGEST_WORD or not phonemes or not "".join(phonemes).isprintable():
        raise WozlineError("A pronunciation is SAMPA phonemes with spaces between them.")
    for phoneme in phonemes:
        if inventory and phoneme not in inventory:
            hint = did_you_mean(phoneme, inventory)
            raise WozlineError(
                f'"{phoneme}" is not a phoneme of "{language}".{hint} They are: {" ".join(inventory)}'
            )
    return " ".join(phonemes)
