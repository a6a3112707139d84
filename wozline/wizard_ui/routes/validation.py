"""Samples, judging them, their blind second transcription, and the automatic checks."""

import json
from collections import Counter
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import select

from wozline.corpus.review import views
from wozline.corpus.tables.review import Judgement, Sample
from wozline.corpus.validation import agreement, report
from wozline.corpus.validation.sample import WORDS, draw_sample, find_sample
from wozline.wizard_ui.jobs import Job
from wozline.wizard_ui.routes.desk import Text
from wozline.wizard_ui.routes.turns import Number
from wozline.wizard_ui.routing import ADMINS, EVERYONE, Routes, Visit

_FINDINGS_SHOWN = 100  # of each kind

routes = Routes()
_checking = Job("A check of the corpus")
_counts = Counter[tuple[str, bool]]()  # of the last check's findings, by area and weight
_shown: list[dict[str, Any]] = []


class Drawing(BaseModel):
    seed: Number
    words: Annotated[int, Field(ge=10, le=20_000)] = WORDS


class Verdict(BaseModel):
    faults: set[report.Fault]


class Heard(BaseModel):
    text: Text


@routes.get("/api/samples", EVERYONE)
def samples(visit: Visit) -> list[int]:
    with visit.console.corpus.reading() as session:
        return list(session.scalars(select(Sample.id).order_by(Sample.id.desc())))


@routes.get("/api/samples/{sample}", EVERYONE)
def sample_report(visit: Visit, sample: Number) -> dict[str, Any]:
    with visit.console.corpus.reading() as session:
        return report.report(session, find_sample(session, sample))


@routes.post("/api/samples", ADMINS)
def draw(visit: Visit, body: Drawing) -> int:
    return draw_sample(visit.console.corpus, body.seed, visit.user.name, body.words).id


@routes.get("/api/samples/{sample}/judgements", EVERYONE)
def sentences(visit: Visit, sample: Number) -> list[dict[str, Any]]:
    with visit.console.corpus.reading() as session:
        return [
            {name: getattr(pair, name) for name in ("id", "band", "language", "source", "target", "judge")}
            | {"turn": views.place(pair.turn), "faults": [one for one in report.FAULTS if getattr(pair, one)]}
            for pair in report.judgements(session, sample)
        ]


@routes.get("/api/judgements/{judgement}/dialog", EVERYONE)
def dialog(visit: Visit, judgement: Number) -> list[dict[str, Any]]:
    """A sentence may be natural alone, and not in its dialog."""
    with visit.console.corpus.reading() as session:
        pair = session.get(Judgement, judgement)
        return views.dialog_around(session, pair.turn) if pair else []


@routes.route("PUT", "/api/judgements/{judgement}", EVERYONE)
def judge(visit: Visit, judgement: Number, body: Verdict) -> None:
    with visit.console.corpus.writing() as session:
        report.judge(session, judgement, body.faults, visit.user.name)


@routes.get("/api/samples/{sample}/blind", EVERYONE)
def blind_turns(visit: Visit, sample: Number) -> list[dict[str, Any]]:
    """Where the turns lie, and none of their texts."""
    with visit.console.corpus.reading() as session:
        left = agreement.open_to(session, sample, visit.user.name)
        return [{"id": second.id, **views.place(second.first.turn)} for second in left]


@routes.route("PUT", "/api/blind/{second}", EVERYONE)
def transcribe_again(visit: Visit, second: Number, body: Heard) -> None:
    with visit.console.corpus.writing() as session:
        agreement.transcribe_again(session, second, body.text, visit.user.name)


@routes.get("/api/findings", EVERYONE)
async def findings(visit: Visit) -> dict[str, Any]:
    return {
        "job": _checking.describe(),
        "findings": sorted(_shown, key=lambda one: not one["blocking"]),
        "counts": [{"area": area, "blocking": stops, "count": n} for (area, stops), n in _counts.items()],
    }


@routes.post("/api/findings", EVERYONE)
async def check(visit: Visit) -> None:
    _checking.start("check-corpus", "--json", "--", str(visit.console.study.folder), on_line=_note_finding)
    _counts.clear()
    _shown.clear()


def _note_finding(line: str) -> None:
    finding = json.loads(line)
    _counts[kind := (finding["area"], finding["blocking"])] += 1
    if _counts[kind] <= _FINDINGS_SHOWN:
        _shown.append(finding)
