"""Finding out which request a caller is making, also when the first guess was wrong."""

from datetime import date

from wozline.dialog.requests.forms import Forms, Value
from wozline.dialog.requests.reading import NO, YES, Reader, Said
from wozline.dialog.requests.request import Request

_CORRECTION_WORDS = 7  # besides its values. A longer turn is a request of its own.
_DETAIL_WORDS = 3
_LEAST_CLEAR = 0.5  # a turn with a more doubtful word cannot overturn a request unasked


class Gathering:
    def __init__(self, forms: Forms, reader: Reader, today: date) -> None:
        self._forms, self._reader, self._today = forms, reader, today
        self.request: Request | None = None
        self._unplaced: list[Said] = []  # what was said while the call type was not known
        self._kept: dict[str, tuple[Value, float]] = {}  # from a request that was the wrong one

    def take(self, said: Said, asked: str | None, *, correcting: bool) -> bool:
        """Whether the turn moved the request on."""
        if (request := self.request) is None:
            self._unplaced.append(said)
            if said.type:
                self.open(said.type, said.confidence)
            return bool(said.type)
        vague = request.form is None and said.confidence > request.confidence
        if vague and said.type not in (None, request.type):
            self.start_over()  # Nothing was settled, and this turn is the clearer one.
            return self.take(said, None, correcting=False)
        changed = request.take(said, asked, correcting=correcting and said.answer != YES)
        changed |= asked in request.held and bool(said.mentions)
        if said.answer == YES or (changed and said.other_words <= _CORRECTION_WORDS):
            return changed
        disagrees = said.answer == NO or ((not changed or correcting) and said.weakest >= _LEAST_CLEAR)
        return (disagrees and self._turn_elsewhere(request, said, correcting)) or changed

    def open(self, call_type: str, confidence: float) -> None:
        self.request = Request(self._forms, self._reader, self._today, call_type, confidence)
        while self._unplaced and not self.request.form:
            self.request.take(self._unplaced.pop())

    def start_over(self, said: Said | None = None) -> None:
        self._kept |= self.request.held if self.request else {}
        self.request, self._unplaced = None, [said] if said else []

    def recall(self) -> None:
        """Once the form is known, what the caller has given already is not asked for again."""
        if (request := self.request) and (form := request.form):
            kept = {name: held for name, held in self._kept.items() if name in form.slots}
            request.held, self._kept = kept | request.held, {}
            request.confidence = 0 if kept else request.confidence

    def is_corrected_by(self, said: Said) -> bool:
        """Whether a turn after the answer, such as "no, the tenth", still belongs to this request."""
        if (request := self.request) is None or said.objects:
            return request is not None
        foreign = said.type != request.type and said.confidence >= self._forms.sure
        if said.type and said.other_words > (
            _CORRECTION_WORDS if said.answer == NO and not foreign else _DETAIL_WORDS
        ):
            return False
        slots = [self._forms.slots[name] for name in (request.form or request.kind).slots]
        concepts = {slot.concept for slot in slots}
        mentioned = any(one.concept in concepts and one.value is not None for one in said.mentions)
        if mentioned or said.answer != NO or said.type:
            return mentioned
        # Rather a question too many than a goodbye to a caller who is correcting.
        return bool(said.mentions) or any(
            self._reader.as_value(said.text, slot, self._today) for slot in slots
        )

    def _turn_elsewhere(self, request: Request, said: Said, correcting: bool) -> bool:
        credible = said.answer == NO or said.confidence >= self._forms.sure
        call_type = said.type if said.type and credible else request.type
        confidence = 0 if correcting or said.answer == NO else said.confidence
        other = Request(self._forms, self._reader, self._today, call_type, confidence)
        other.take(said)
        another_form = other.form_name not in (None, request.form_name) and (correcting or said.answer == NO)
        if call_type == request.type and not another_form:
            return False
        if not other.form:
            other.held = {
                name: held for name, held in request.held.items() if name in other.kind.slots
            } | other.held
            other.topics |= request.topics
        self._kept |= request.held
        self.request = other
        return True
