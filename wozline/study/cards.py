"""Draws a scenario as an SVG card with no words: its task on a band, and what it is about beside that."""

from datetime import UTC, date, datetime
from pathlib import Path

from wozline.errors import WozlineError
from wozline.study import figures
from wozline.study.figures import Figure, beside
from wozline.study.icons import Icons
from wozline.study.scenarios import Dealer, Draft
from wozline.study.tasks import FILE, READ, Picture, Slot, TaskModel, Term, Value

WIDTH, HEIGHT = 600, 320
_BAND, _MARGIN, _GAP = 116, 22, 26
_LARGEST = 1.4  # by which a short row is enlarged
_INK, _FADED = "#1c2430", "#6f7a8a"
_REPLACED_BY = "=>"
_ROOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" color="{ink}" text-anchor="middle" '
    'font-family="Inter Variable, Inter, Helvetica, Arial, sans-serif" font-weight="700" '
    'stroke-linecap="round" stroke-linejoin="round">{body}</svg>'
)


class Cards:
    def __init__(self, model: TaskModel, study_folder: Path, today: date | None = None) -> None:
        self._model = model
        self._icons = Icons(study_folder)
        self._today = today or datetime.now(UTC).date()

    def draw(self, draft: Draft) -> str:
        """A read passage has no card."""
        if draft.task == READ:
            return ""
        try:
            return self._card(draft)
        except WozlineError as error:
            raise WozlineError(f"{FILE}: tasks.{draft.task}.subtasks.{draft.subtask}: {error}") from None

    def symbol(self, task: str) -> str:
        """The task's part of a card alone, for a legend."""
        colour = self._model.tasks[task].colour
        tile = f'<rect x="-70" y="-70" width="140" height="140" rx="24" fill="{colour}"/>'
        return _ROOT.format(box="-70 -70 140 140", ink=_INK, body=tile + self._symbol(task).svg)

    def calendar(self, day: date) -> str:
        return _ROOT.format(box="-70 -70 140 140", ink=_INK, body=figures.calendar(day).svg)

    def faults(self) -> list[str]:
        """Every icon that cannot be drawn, and every subtask whose limits leave no scenario."""
        model, dealer = self._model, Dealer(self._model, 0)
        faults = []
        for name, slot in model.declared.items():
            for picture in (slot, *slot.choices.values()):
                try:
                    self._picture(picture, name)
                except WozlineError as error:
                    faults.append(f"{FILE}: slots.{name}: {error}")
        for kind in () if faults else model.subtasks:
            try:
                self.draw(dealer.draft(*kind))
            except WozlineError as error:
                faults.append(str(error))
        return faults

    def _picture(self, picture: Picture, label: str = "") -> Figure:
        main, above = ([self._icons[name] for name in names] for names in (picture.icon, picture.above))
        return figures.picture(main, above, label)

    def _symbol(self, task: str) -> Figure:
        return figures.icon(self._icons[self._model.tasks[task].icon], 86, 7).coloured(figures.WHITE)

    def _card(self, draft: Draft) -> str:
        task = self._model.tasks[draft.task]
        rows = [self._row(terms, draft, task.colour) for terms in task.subtasks[draft.subtask].rows]
        pitch = figures.HEIGHT + _GAP
        width, height = max(row.width for row in rows), pitch * len(rows) - _GAP
        scale = min(_LARGEST, (WIDTH - _BAND - 2 * _MARGIN) / width, (HEIGHT - 2 * _MARGIN) / height)
        body = "".join(row.at(0, pitch * (number - (len(rows) - 1) / 2)) for number, row in enumerate(rows))
        frame = f'<rect x="2" y="2" width="{WIDTH - 4}" height="{HEIGHT - 4}" rx="18"'
        parts = [
            f'{frame} fill="#fff" stroke="{task.colour}" stroke-width="3"/>',
            f'<path d="M{_BAND} 2H20Q2 2 2 20V{HEIGHT - 20}q0 18 18 18H{_BAND}z" fill="{task.colour}"/>',
            self._symbol(draft.task).at(_BAND / 2 + 1, HEIGHT / 2),
            _cross(task.colour) if task.crossed else "",
            Figure(width, body).at((WIDTH + _BAND) / 2, HEIGHT / 2, scale),
        ]
        return _ROOT.format(box=f"0 0 {WIDTH} {HEIGHT}", ink=_INK, body="".join(parts))

    def _row(self, terms: list[Term], draft: Draft, colour: str) -> Figure:
        row: list[Figure] = []
        for number, term in enumerate(terms):
            figure = self._term(term, draft, colour)
            if number + 1 < len(terms) and terms[number + 1].name == _REPLACED_BY:
                figure = figures.marked(figure, wanted=False).coloured(_FADED)
            elif number and terms[number - 1].name == _REPLACED_BY:
                figure = figures.marked(figure, wanted=True).coloured(colour)
            elif number and self._is_multiplier(terms[number - 1]):
                figure = beside([row.pop(), figure], 8)
            row.append(figure)
        return beside(row, _GAP)

    def _is_multiplier(self, term: Term) -> bool:
        slot = self._model.slots.get(term.name)
        return slot.kind == "count" and not slot.icon if slot else term.name.endswith("×")

    def _term(self, term: Term, draft: Draft, colour: str) -> Figure:
        if term.name in figures.ARROWS:
            return figures.ARROWS[term.name].coloured(colour)
        if term.is_sign:
            return figures.text(term.name, 110 if term.name == "?" else 72).coloured(colour)
        if term.name in draft.slots:
            figure = self._value(self._model.slots[term.name], draft.slots[term.name]["value"], draft)
        else:
            figure = figures.picture([self._icons[term.name]], [])
        if term.overlay:
            figure = figure.under(figures.overlay(self._icons[term.overlay], colour))
        return beside([figure, figures.text("?", 110)], 0).coloured(colour) if term.asked else figure

    def _value(self, slot: Slot, value: Value, draft: Draft) -> Figure:
        match slot.kind:
            case "choice":
                return self._picture(slot.choices[str(value)])
            case "date":
                return figures.calendar(date.fromisoformat(f"{self._year(draft)}-{value}"))
            case "hour":
                return figures.clock(*map(int, str(value).split(":")))
            case "count":
                counted = [figures.icon(self._icons[name], 84) for name in slot.icon]
                return beside([figures.text(f"{value}×", 64), *counted], 0)
        return self._picture(slot, f"{value} {slot.unit}".strip())

    def _year(self, draft: Draft) -> int:
        """That in which all the card's dates still lie ahead."""
        slots = self._model.slots
        days = [str(filled["value"]) for name, filled in draft.slots.items() if slots[name].kind == "date"]
        return self._today.year + (min(days) <= f"{self._today:%m-%d}")


def _cross(colour: str) -> str:
    """Behind the figures, whose values must stay readable."""
    left, right, top, bottom = _BAND + 36, WIDTH - 36, 32, HEIGHT - 32
    path = f"M{left} {top}L{right} {bottom}M{right} {top}L{left} {bottom}"
    return f'<path d="{path}" stroke="{colour}" stroke-width="20" opacity=".45"/>'
