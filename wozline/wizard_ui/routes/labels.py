"""What the desk's label editor offers: the study's call types and concepts, and the values of words."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from wozline.corpus.texts import MAX_TEXT
from wozline.understanding.material import Material
from wozline.wizard_ui.routes.calls import CallId, find_turn
from wozline.wizard_ui.routes.turns import Number
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit

routes = Routes()


class Marked(BaseModel):
    text: Annotated[str, Field(max_length=MAX_TEXT)]
    spans: Annotated[list[tuple[str, Number, Number]], Field(max_length=200)]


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


@cache
def _material(folder: Path, language: str) -> Material:
    return Material(folder, language)
