"""The dashboard's figures, and the list by which speakers are paid."""

from typing import Any, Literal

from aiohttp import web

from wozline.corpus.tallies import recount_stale
from wozline.study.progress import completion
from wozline.study.progress.report import PARTS, report
from wozline.study.progress.scope import Scope, round_names
from wozline.study.progress.search import Words
from wozline.wizard_ui.routes.calls import COUNTING_SECONDS
from wozline.wizard_ui.routing import ADMINS, WIZARDS, Routes, Visit

_LISTS = {
    "xlsx": (completion.as_workbook, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": (completion.as_csv, "text/csv"),
}

routes = Routes()


@routes.get("/api/dashboard", WIZARDS)
def choices(visit: Visit) -> dict[str, Any]:
    """To be asked first: it brings the tallies up to date, or says how many calls are still to count."""
    corpus = visit.console.corpus
    uncounted = recount_stale(corpus, COUNTING_SECONDS)
    with corpus.reading() as session:
        return {"rounds": round_names(session), "uncounted": uncounted}


@routes.get("/api/dashboard/{part}", WIZARDS)
def figures(visit: Visit, part: str, round: Words = "", pilot: bool = False) -> Any:
    if part not in PARTS:
        raise web.HTTPNotFound(text=f"The dashboard's parts are {', '.join(PARTS)}.")
    return report(visit.console.corpus, Scope(round, pilot), part)


@routes.get("/api/completion", ADMINS)
def completion_list(visit: Visit, format: Literal["xlsx", "csv"] = "xlsx") -> web.Response:
    write, content_type = _LISTS[format]
    return web.Response(
        body=write(completion.completion_list(visit.console.corpus, visit.user.name)),
        content_type=content_type,
        headers={"Content-Disposition": f'attachment; filename="completion.{format}"'},
    )
