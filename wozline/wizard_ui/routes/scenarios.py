"""A call's scenario and its outcome, the task model's coverage, and speakers' sheets."""

from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import func, select

from wozline.corpus.audit import audit
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Speaker
from wozline.study.assignment import deal_to
from wozline.study.cards import Cards
from wozline.study.coverage import count_kinds, planned_kinds
from wozline.study.scenarios import Dealer
from wozline.study.sheets import Sheets, listed_speakers
from wozline.study.tasks import Name, load_task_model
from wozline.wizard_ui.routes.calls import CallId, catch_up
from wozline.wizard_ui.routing import ADMINS, EVERYONE, Routes, Visit

Id = Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z-]{1,64}$")]
SHEETS_AT_ONCE = 20

routes = Routes()


class Judgement(BaseModel):
    outcome: Literal["success", "partial", "failure"] | None


@routes.get("/api/calls/{call}/scenario", EVERYONE)
def scenario_of_call(visit: Visit, call: CallId) -> dict[str, Any]:
    catch_up(visit.console.corpus, call)
    query = select(Scenario, Call.outcome).join(Call, Call.scenario == Scenario.id).where(Call.id == call)
    with visit.console.corpus.reading() as session:
        if (found := session.execute(query).first()) is None:
            raise web.HTTPNotFound(text=f"Call {call} has no scenario.")
        scenario, outcome = found
        shown = ("id", "speaker_id", "position", "condition", "task", "subtask", "text")
        return {name: getattr(scenario, name) for name in shown} | {"outcome": outcome}


@routes.route("PUT", "/api/calls/{call}/outcome", EVERYONE)
def mark_outcome(visit: Visit, call: CallId, body: Judgement) -> None:
    catch_up(visit.console.corpus, call)
    with visit.console.corpus.writing() as session:
        if (stored := session.get(Call, call)) is None:
            raise web.HTTPNotFound(text=f"There is no call {call}.")
        stored.outcome = body.outcome


@routes.get("/api/scenarios/{scenario}/card", EVERYONE)
def dealt_card(visit: Visit, scenario: Id) -> web.Response:
    with visit.console.corpus.reading() as session:
        return _svg(session.scalar(select(Scenario.card).filter_by(id=scenario)))


@routes.get("/api/subtasks", EVERYONE)
def subtasks(visit: Visit, seed: int = 0) -> dict[str, Any]:
    study = visit.console.study
    model = load_task_model(study.folder)
    with visit.console.corpus.reading() as session:
        dealt, finished = count_kinds(session, finished=False), count_kinds(session, finished=True)
        speakers = session.scalar(select(func.count()).select_from(Speaker))
    return {
        "subtasks": [
            vars(Dealer(model, f"{seed} {kind}").draft(*kind))
            | {"dealt": dealt[kind], "finished": finished[kind]}
            for kind in planned_kinds(model)
        ],
        "speakers": speakers,
        "sheets_at_once": SHEETS_AT_ONCE,
        "warning": Sheets(study).warning() if speakers else None,
    }


@routes.get("/api/subtasks/{task}/{subtask}/card", EVERYONE)
def sample_card(visit: Visit, task: Name, subtask: Name, seed: int = 0) -> web.Response:
    """That of the scenario which `subtasks` gives for the same seed."""
    folder, kind = visit.console.study.folder, (task, subtask)
    model = load_task_model(folder)
    dealer = Dealer(model, f"{seed} {kind}")
    return _svg(Cards(model, folder).draw(dealer.draft(*kind)) if kind in model.subtasks else None)


@routes.get("/api/sheets", ADMINS)
def sheets(
    visit: Visit, speaker: Id | None = None, offset: Annotated[int, Field(ge=0, lt=2**31)] = 0
) -> web.Response:
    """One speaker's, or the next few from `offset`."""
    console = visit.console
    with console.corpus.writing() as session:
        speakers = listed_speakers(session, [speaker] if speaker else (), offset, SHEETS_AT_ONCE)
        for each in speakers:
            deal_to(session, console.study, each.id)
        audit(session, visit.user.name, "printed", " ".join(each.id for each in speakers))
        page = Sheets(console.study).printed(session, speakers, standalone=False)
    return web.Response(text=page, content_type="text/html")


def _svg(card: str | None) -> web.Response:
    if not card:
        raise web.HTTPNotFound(text="There is no such card.")
    return web.Response(text=card, content_type="image/svg+xml")
