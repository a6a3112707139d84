"""The list by which speakers are paid. Pilot calls count, since speakers gave their time to them too."""

import csv
import io
import re
from collections import Counter
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from sqlalchemy import func, select

from wozline.corpus.audit import audit
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Answer, Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity
from wozline.study.progress.scope import total
from wozline.study.questionnaire import SUS

_COLUMNS = (
    "id",
    "name",
    "complete",
    "finished",
    "scenarios",
    "calls",
    "minutes",
    "last call",
    "questionnaire",
)
# Also after a separator, since a spreadsheet may split the line elsewhere than at its commas.
_FORMULA = re.compile(r"""(^|[,;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")

Rows = list[list[Any]]


def completion_list(corpus: Corpus, actor: str) -> Rows:
    """A header, and a row for each listed speaker, which ends with their private columns."""
    done = Call.finished | Call.outcome.in_(("success", "partial"))
    finished = func.count(Call.scenario.distinct()).filter(done)
    theirs = select(Call.speaker_id, finished, func.count(), total(Call.seconds), func.max(Call.started_at))
    theirs = theirs.where(Call.status.in_(("completed", "interrupted")), ~Call.synthetic)
    dealt = select(Scenario.speaker_id, func.count()).group_by(Scenario.speaker_id)
    with corpus.writing() as session:
        audit(session, actor, "exported", "the completion list")
    with corpus.reading() as session:
        calls: dict[str | None, Any] = {
            row[0]: row[1:] for row in session.execute(theirs.group_by(Call.speaker_id))
        }
        sheets = Counter(dict(session.execute(dealt).all()))
        answered = set(session.scalars(select(Answer.speaker_id).filter_by(questionnaire=SUS, question="1")))
        people = session.execute(
            select(Identity.speaker_id, Identity.name, Identity.details).order_by(Identity.number)
        ).all()
    private = list(dict.fromkeys(column for _, _, details in people for column in details))
    rows: Rows = [[*_COLUMNS, *(f"{name} (listed)" if name in _COLUMNS else name for name in private)]]
    for speaker, name, details in people:
        scenarios, count, seconds, last = calls.get(speaker, (0, 0, 0, None))
        day = last and last.astimezone(corpus.study.schedule.time_zone).date().isoformat()
        progress = [_yes(0 < sheets[speaker] <= scenarios), scenarios, sheets[speaker], count]
        progress += [round(seconds / 60), day, _yes(speaker in answered)]
        rows.append([speaker, name, *progress, *map(details.get, private)])
    return rows


def as_workbook(rows: Rows) -> bytes:
    """Every text is stored as text, so none runs as a formula or loses its leading zeros."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Completion")
    sheet.freeze_panes = "C2"
    for column, width in {"B": 28, "H": 12, "I": 14, "J": 28}.items():
        sheet.column_dimensions[column].width = width

    def text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text(value) if str(value).startswith(("=", "#")) else value for value in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def as_csv(rows: Rows) -> bytes:
    """An apostrophe stands before whatever a spreadsheet would take for a formula."""
    csv.writer(saved := io.StringIO()).writerows(
        [_FORMULA.sub(r"\1'", value) if isinstance(value, str) else value for value in row] for row in rows
    )
    return saved.getvalue().encode("utf-8-sig")


def _yes(true: bool) -> str:
    return "yes" if true else "no"
