"""Sentences with values in them, as pieces that are each one recording."""

import re
from collections.abc import Iterator, Mapping

from wozline.dialog.requests.forms import OPTIONAL, PLACEHOLDER, SUMMARY, Form, Forms, Slot, Value

# A piece is a fragment's text, a <prompt>, or a mark of punctuation, which is a pause.
Pieces = tuple[str, ...]

_PIECE = re.compile(r"(\{[^{}]*\}|<[^<>]*>)")
_EDGES = re.compile(r"([.,:;?!]?)\s*(.*?)\s*([.,:;?!]?)", re.DOTALL)
_ROUND = (*range(10, 100, 10), *range(100, 1001, 100))


def fill(template: str, **values: Pieces) -> Pieces:
    """`{}` takes the value that is named `it`."""
    pieces: list[str] = []
    for part in _PIECE.split(template):
        if part.startswith("{"):
            pieces += values.get(part[1:-1] or "it", ())
        elif edges := _EDGES.fullmatch(part.strip()):
            pieces += filter(None, edges.groups())
    return tuple(pieces)


def named(prompt: str) -> Pieces:
    return (f"<{prompt}>",)


def prompt_in(piece: str) -> str | None:
    return piece[1:-1] if piece.startswith("<") and piece.endswith(">") else None


def written(pieces: Pieces) -> list[str]:
    """With each number whole again: 300, 40 and 8 are 348."""
    whole: list[str] = []
    for piece in pieces:
        if whole and piece.isdecimal() and whole[-1].isdecimal() and whole[-1].endswith("0" * len(piece)):
            whole[-1] = str(int(whole[-1]) + int(piece))
        else:
            whole.append(piece)
    return whole


class Wording:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._speech = forms.speech

    def sentence(self, template: str | None, form: Form, values: Mapping[str, Value]) -> Pieces:
        said = {name: self.value(self._forms.slots[name], value) for name, value in values.items()}
        parts = (
            part for part in OPTIONAL.split(form.summary) if said.keys() >= set(PLACEHOLDER.findall(part))
        )
        summary = tuple(piece for part in parts for piece in fill(part, **said))
        return fill(template or SUMMARY, summary=summary)

    def value(self, slot: Slot, value: Value) -> Pieces:
        if slot.one and value == 1:
            return fill(slot.one)
        if slot.kind == "choice":
            return fill(slot.say, it=fill(slot.choices.get(str(value), slot.other or "")))
        if slot.kind == "number":
            return fill(slot.say, it=self._number(int(value)))
        first, second = map(int, re.split("[-:]", str(value)))
        speech = self._speech
        if slot.kind == "date":
            day = fill(speech.days.get(second, "")) or self._number(second)
            return fill(slot.say, it=fill(speech.date, day=day, month=fill(speech.months[first - 1])))
        hour = fill(speech.hours.get(first, "")) or self._number(first)
        clock = fill(speech.hour if second else speech.full_hour, hour=hour, minutes=self._number(second))
        return fill(slot.say, it=clock)

    def menu(self, labels: Mapping[str, str]) -> Pieces:
        option = self._forms.keypad.option
        return tuple(
            piece for key, label in labels.items() for piece in fill(option, label=fill(label), key=(key,))
        )

    def every_piece(self) -> list[str]:
        numbers = (*range(self._speech.numbers_up_to + 1), *_ROUND)
        pieces = (piece for template in self._templates() if template for piece in fill(template))
        return list(dict.fromkeys([*pieces, *map(str, numbers)]))

    def _number(self, number: int) -> Pieces:
        if number <= self._speech.numbers_up_to or number in _ROUND:
            return (str(number),)
        if number >= 2 * _ROUND[-1]:
            return tuple(piece for digit in str(number) for piece in (digit, ","))[:-1]
        leading = max(round_number for round_number in _ROUND if round_number < number)
        return (str(leading), *self._number(number - leading))

    def _templates(self) -> Iterator[str | None]:
        forms, keypad, speech = self._forms, self._forms.keypad, self._speech
        yield from (forms.questions.again, keypad.option, keypad.start_over, keypad.confirm, keypad.date)
        yield from (keypad.hour, keypad.number, speech.date, speech.hour, speech.full_hour, *speech.months)
        yield from (*speech.days.values(), *speech.hours.values())
        for slot in forms.slots.values():
            yield from (slot.label, slot.other, slot.say, slot.one, *slot.choices.values())
        for kind in forms.types.values():
            yield from (kind.label, kind.otherwise)
            for form in kind.forms.values():
                yield from (form.label, form.confirm, form.answer, *OPTIONAL.split(form.summary))
