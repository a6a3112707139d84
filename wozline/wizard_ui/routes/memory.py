"""Looking through the translation memory, and revoking what should not be in it."""

from typing import Annotated, Any

from pydantic import Field

from wozline.corpus import memory
from wozline.wizard_ui.routing import EVERYONE, Routes, Visit

PAGE_SIZE = 50

routes = Routes()


@routes.get("/api/memory", EVERYONE)
def list_entries(
    visit: Visit,
    search: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] = "",
    revoked: bool = False,
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0,
) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        found = memory.entries(session, search=search, revoked=revoked, limit=PAGE_SIZE + 1, offset=offset)
        entries = [memory.describe(entry) for entry in found]
    return {"entries": entries[:PAGE_SIZE], "next": offset + PAGE_SIZE if len(entries) > PAGE_SIZE else None}


@routes.route("DELETE", "/api/memory/{entry}", EVERYONE)
def revoke(visit: Visit, entry: int) -> None:
    with visit.console.corpus.writing() as session:
        memory.revoke(session, entry, visit.user.name)
