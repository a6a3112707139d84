"""What the desk's label editor offers: the study's call types and concepts, and the values of words."""

import asyncio
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from wozline.corpus.labels import MOST_CONCEPTS
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Meaning
from wozline.understanding.material import Material
from wozline.wizard_ui.routes.calls import CallId, find_turn
from wozline.wizard_ui.routes.desk import Text
from wozline.wizard_ui.routes.turns import Number
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit

routes = Routes()


class Said(BaseModel):
    text: Text


class Marked(Said):
    spans: Annotated[list[tuple[str, Number, Number]], Field(max_length=MOST_CONCEPTS)]


@routes.get("/api/desk/labels", EVERYONE)
def choices(visit: Visit) -> dict[str, Any]:
    study = visit.console.study
    return _material(study.folder, study.language).labels._asdict()


@routes.post("/api/desk/{call}/{number}/values", EVERYONE)
def values(visit: Visit, call: CallId, number: Number, body: Marked) -> list[Any]:
    """Dates count from the day of the call."""
    study = visit.console.study
    with visit.console.corpus.reading() as session:
        day = find_turn(session, call, number).call.started_at.astimezone(study.schedule.time_zone).date()
    return _material(study.folder, study.language).value_reader.read_text(body.text, body.spans, day)


@routes.post("/api/desk/{call}/{number}/meanings", EVERYONE)
async def understand_again(visit: Visit, call: CallId, number: Number, body: Said) -> Meaning:
    """The machine's labels for a corrected transcript."""
    meaning = await visit.console.server.understand(body.text, visit.console.study.language)
    if meaning is None:
        raise WozlineError("The study has no model of understanding yet.")
    marked = Marked(text=body.text, spans=[(one.name, one.start, one.end) for one in meaning.concepts])
    found = zip(meaning.concepts, await asyncio.to_thread(values, visit, call, number, marked), strict=True)
    concepts = tuple(concept.model_copy(update={"value": value}) for concept, value in found)
    return meaning.model_copy(update={"concepts": concepts})


@cache
def _material(folder: Path, language: str) -> Material:
    return Material(folder, language)
