"""Listing releases, and making one or an export."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints

from wozline.corpus.exports.formats import FORMATS, format_named
from wozline.corpus.releases.register import describe, list_releases
from wozline.corpus.tables.base import now
from wozline.errors import WozlineError
from wozline.wizard_ui.jobs import Job
from wozline.wizard_ui.routing import ADMINS, Routes, Visit

routes = Routes()
_writing = Job("A release or an export")


class Order(BaseModel):
    formats: Annotated[list[str], Field(max_length=len(FORMATS))] = []
    include_unreviewed: bool = False
    include_pilot: bool = False

    def options(self, author: str) -> list[str]:
        for format in self.formats:
            format_named(format)
        switches = ["--include-unreviewed"] * self.include_unreviewed + [
            "--include-pilot"
        ] * self.include_pilot
        return [f"--author={author}", *(f"--format={format}" for format in self.formats), *switches]


class NamedOrder(Order):
    name: Annotated[str, StringConstraints(max_length=100, pattern=r"^[^\x00]*$")]


@routes.get("/api/releases", ADMINS)
def releases(visit: Visit) -> dict[str, Any]:
    job = _writing.describe()  # First, so that a finished job's release is in the list.
    with visit.console.corpus.reading() as session:
        return {
            "releases": [describe(release) for release in list_releases(session)],
            "formats": {name: format.description for name, format in FORMATS.items()},
            "job": job,
        }


@routes.post("/api/releases", ADMINS)
async def release(visit: Visit, body: NamedOrder) -> None:
    _writing.start(
        "release", *body.options(visit.user.name), "--", str(visit.console.study.folder), body.name
    )


@routes.post("/api/exports", ADMINS)
async def export(visit: Visit, body: Order) -> None:
    if len(body.formats) != 1:
        raise WozlineError("An export has one format.")
    study, options = visit.console.study, body.options(visit.user.name)
    out = study.data / "exports" / f"{body.formats[0]}-{now():%Y%m%d-%H%M%S}"
    _writing.start("export", *options, f"--out={out}", "--", str(study.folder))
