"""The questions that a request raises, by voice and on the keypad."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from wozline.dialog.requests.forms import Form, Forms, Value
from wozline.dialog.requests.reading import NO, YES
from wozline.dialog.requests.request import Request
from wozline.dialog.requests.wording import Pieces, Wording, fill, named

START_OVER = ""
END_KEY, CLEAR_KEY = "#", "*"
_CLOCK_DIGITS = 4

Kind = Literal["type", "form", "slot", "confirm", "correction"]


@dataclass(frozen=True)
class Question:
    kind: Kind
    prompt: str
    pieces: Pieces
    slot: str | None = None
    options: Mapping[str, str] | None = None  # what each key means; none where digits make a value
    offer: Pieces = ()  # tells how to answer on the keypad

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.slot}"


class Asker:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._wording = Wording(forms)

    def type(self) -> Question:
        labels = {name: kind.label for name, kind in self._forms.types.items()}
        return self._menu("type", self._forms.questions.type, labels)

    def form(self, request: Request) -> Question:
        labels = {name: form.label for name, form in request.kind.forms.items() if form.label}
        labels = dict(list(labels.items())[:9]) | {START_OVER: self._forms.keypad.start_over}
        return self._menu("form", request.kind.which or self._forms.questions.type, labels)

    def slot(self, form: Form | None, name: str) -> Question:
        slot, keypad = self._forms.slots[name], self._forms.keypad
        prompt = form.ask.get(name, slot.ask) if form else slot.ask
        if slot.kind == "choice":
            offered = form.menu.get(name, slot.choices) if form else slot.choices
            return self._menu("slot", prompt, {key: slot.choices[key] for key in offered}, name)
        return Question("slot", prompt, named(prompt), name, offer=fill(getattr(keypad, str(slot.kind))))

    def confirmation(self, request: Request, form: Form) -> Question:
        prompt = self._forms.questions.confirm
        pieces = self._wording.sentence(form.confirm, form, request.values) + named(prompt)
        return Question(
            "confirm", prompt, pieces, None, {"1": YES, "2": NO}, fill(self._forms.keypad.confirm)
        )

    def correction(self, form: Form) -> Question:
        labels = {name: self._forms.slots[name].label for name in form.slots[:8]}
        labels[START_OVER] = self._forms.keypad.start_over
        return self._menu("correction", self._forms.questions.correction, labels)

    def of_prompt(self, request: Request, prompt: str | None) -> Question | None:
        if slot := self._forms.asked_by(prompt, request.type):
            return self.slot(request.form, slot)
        return self.form(request) if prompt and prompt == request.kind.which else None

    def is_complete(self, slot: str, digits: str) -> bool:
        held = self._forms.slots[slot]
        return len(digits) >= (len(str(held.range[1])) if held.kind == "number" else _CLOCK_DIGITS)

    def keyed_value(self, slot: str, digits: str) -> Value | None:
        kind = self._forms.slots[slot].kind
        if kind == "number":
            return int(digits) if digits else None
        if kind == "hour":
            clock = (digits if len(digits) > 2 else f"{digits}00").zfill(_CLOCK_DIGITS)
            return f"{clock[:2]}:{clock[2:]}" if digits else None
        first, second = digits[:2], digits[2:]
        return f"{first}-{second}" if self._forms.keypad.month_first else f"{second}-{first}"

    def _menu(self, kind: Kind, prompt: str, labels: Mapping[str, str], slot: str | None = None) -> Question:
        options = dict(zip("1234567890", labels, strict=False))
        offer = self._wording.menu({key: labels[name] for key, name in options.items()})
        return Question(kind, prompt, named(prompt), slot, options, offer)
