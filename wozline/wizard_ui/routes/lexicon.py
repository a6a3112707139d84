"""Reviewing the pronunciation lexicon."""

from dataclasses import asdict
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from wozline.corpus.lexicon import entries, usage
from wozline.corpus.lexicon.pronouncing import LONGEST_WORD, phoneme_inventory, propose_all
from wozline.corpus.markup import resolve
from wozline.corpus.review import views
from wozline.wizard_ui.console import Console
from wozline.wizard_ui.routes.turns import Number
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit

Word = Annotated[str, StringConstraints(max_length=LONGEST_WORD, pattern=r"^[^\x00]*$")]
PAGE_SIZE = 50
_COUNTING_SECONDS = 0.12  # of each request, which shows what is counted so far
_EXAMPLES = 5

routes = Routes()


class Pronunciation(BaseModel):
    word: Word
    phonemes: str
    variant: int | None = 1  # none takes the word's next number
    non_word: bool = False


@routes.get("/api/lexicon", EVERYONE)
def reviewed(visit: Visit, search: Word = "", offset: Number = 0) -> dict[str, Any]:
    language = visit.console.study.language
    with visit.console.corpus.reading() as session:
        found = entries.entries(session, language, search=search, limit=PAGE_SIZE + 1, offset=offset)
        return {
            "words": [entries.describe(entry) for entry in found[:PAGE_SIZE]],
            "next": offset + PAGE_SIZE if len(found) > PAGE_SIZE else None,
            "phonemes": phoneme_inventory(language),
        }


@routes.get("/api/lexicon/new", EVERYONE)
def new_words(visit: Visit, search: Word = "", offset: Number = 0) -> dict[str, Any]:
    """Commonest first, each with the pronunciation that the rules propose."""
    language, counts = visit.console.study.language, _counts(visit.console)
    with visit.console.corpus.reading() as session:
        counted = counts.catch_up(session, _COUNTING_SECONDS)
        missing = [one for one in counts.missing(session) if search.lower() in one.word]
    page = missing[offset : offset + PAGE_SIZE]
    proposals = propose_all([one.word for one in page], language)
    return {
        "words": [asdict(one) | {"phonemes": said} for one, said in zip(page, proposals, strict=True)],
        "next": offset + PAGE_SIZE if len(missing) > offset + PAGE_SIZE else None,
        "total": len(missing),
        "counted": counted,
        "phonemes": phoneme_inventory(language),
    }


@routes.get("/api/lexicon/examples", EVERYONE)
def examples(visit: Visit, word: Word, variant: Number = 1) -> list[dict[str, Any]]:
    with visit.console.corpus.reading() as session:
        found = usage.examples(session, visit.console.study.language, word, variant, _EXAMPLES)
        return [views.place(text.turn) | {"text": resolve(text.text).acoustic} for text in found]


@routes.post("/api/lexicon", EVERYONE)
def save(visit: Visit, body: Pronunciation) -> dict[str, Any]:
    language, author = visit.console.study.language, visit.user.name
    with visit.console.corpus.writing() as session:
        return entries.describe(entries.save_entry(session, language, **body.model_dump(), author=author))


@routes.route("DELETE", "/api/lexicon", EVERYONE)
def remove(visit: Visit, word: Word, variant: int) -> None:
    with visit.console.corpus.writing() as session:
        entries.remove_entry(session, visit.console.study.language, word, variant)


@cache
def _counts(console: Console) -> usage.WordCounts:
    return usage.WordCounts(console.study.language)
