"""Decides the automaton's next move in a request: ask, confirm, answer or let it go."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Literal

from wozline.dialog.requests.forms import Forms
from wozline.dialog.requests.questions import CLEAR_KEY, END_KEY, NO, START_OVER, YES, Asker, Question
from wozline.dialog.requests.reading import Reader, Said
from wozline.dialog.requests.request import Request
from wozline.dialog.requests.wording import Pieces, Wording, fill
from wozline.protocol.entries import RequestState

_KEYED = 1.0  # the confidence of a key
_CORRECTION_WORDS = 7  # besides its values. A longer turn is a request of its own.


@dataclass(frozen=True)
class Move:
    """A question's `prompt` and all its `pieces`, or the `state` to go on in once they are said."""

    standing: RequestState | None = None
    pieces: Pieces = ()
    prompt: str | None = None
    state: str | None = None


class Enquiry:
    """One request from its first words to its answer. Every turn counts towards a limit, so it ends."""

    def __init__(self, forms: Forms, reader: Reader, today: date, number: int) -> None:
        self._forms, self._reader, self._today, self.number = forms, reader, today, number
        self._asker, self._wording = Asker(forms), Wording(forms)
        self.request: Request | None = None
        self.question: Question | None = self._asker.type()  # none once it is answered or dropped
        self._said: list[Said] = []
        self._failures: Counter[str] = Counter()
        self._turns = 0
        self._digits = ""

    def hear(self, said: Said | None) -> Move:
        """`said` is none for a turn that was too unclear."""
        self._turns += 1
        if self._turns > self._forms.most_turns:
            return self.drop()
        if said is None:
            return self._fail()
        question = self.question
        if question and said.answer == "repeat":
            return self._ask(question)
        refused = self.request if question and question.slot and said.answer == NO else None
        moved_on = self._fill(said)
        if question and refused and refused is self.request and question.slot not in refused.held:
            # A caller who keeps saying no to its questions has been taken to want the wrong thing.
            self._failures[NO] += 1
            if self._failures[NO] >= self._forms.keypad.after:
                return self._start_over(self._failures.pop(NO))
        if moved_on:
            return self._next()
        if question and question.kind == "confirm" and said.answer == YES:
            return self._answer()
        if question and said.answer == "done" and (self._turns > 1 or self.request):
            return self.drop(self._forms.states.done)
        if self._correcting and said.answer == NO:
            return self._refused(said)
        return self._fail() if question else self._next()

    def overhear(self, said: Said) -> None:
        """While a wizard has the call, so that the automaton can take over with what is known."""
        if self._fill(said):
            self.question = None

    def expect(self, prompt: str | None) -> bool:
        """Whether a wizard's prompt asks for a part of the request."""
        request = self.request
        slot = self._forms.asked_by(prompt, request.type) if request else None
        if request and slot:
            self.question = self._asker.slot(request.form, slot)
        elif request and prompt == request.kind.which:
            self.question = self._asker.form(request)
        else:
            self.question = None
        return self.question is not None

    def is_corrected_by(self, said: Said) -> bool:
        """Whether a turn after the answer, such as "no, the tenth", still belongs to this request."""
        if (request := self.request) is None or said.objects:
            return request is not None
        if said.type and said.other_words > (_CORRECTION_WORDS if said.answer == NO else 2):
            return False
        if (
            said.type not in (None, request.type)
            and said.confidence >= self._forms.sure
            and said.other_words > 3
        ):
            return False
        slots = form.slots if (form := request.form) else request.kind.slots
        concepts = {self._forms.slots[name].concept for name in slots}
        mentioned = any(one.concept in concepts and one.value is not None for one in said.mentions)
        if mentioned or said.answer != NO or said.type:
            return mentioned
        # Rather a question too many than a goodbye to a caller who is correcting.
        read = (self._reader.as_value(said.text, self._forms.slots[name], self._today) for name in slots)
        return bool(said.mentions) or any(read)

    def press(self, key: str) -> Move | None:
        """None while a value is being keyed, and for a key that was not offered."""
        if not (question := self.question):
            return None
        if question.options is None:
            self._digits = "" if key == CLEAR_KEY else self._digits + key.strip(END_KEY)
            complete = key == END_KEY or self._asker.is_complete(str(question.slot), self._digits)
            return self._enter_digits() if complete else None
        if key not in question.options or not (self._offered(question) or question.kind == "confirm"):
            return None
        self._turns += 1
        return self._choose(question, question.options[key])

    @property
    def keying(self) -> bool:
        return bool(self._digits)

    def time_out(self) -> Move:
        return self._enter_digits() if self._digits else self._fail()

    def drop(self, state: str | None = None) -> Move:
        self.question = None
        return Move(self._standing("dropped"), state=state or self._forms.states.dropped)

    @property
    def _correcting(self) -> bool:
        return self.request is not None and (
            not self.question or self.question.kind in ("confirm", "correction")
        )

    def _fill(self, said: Said) -> bool:
        """Whether the turn moved the request on."""
        self._said.append(said)
        if (request := self.request) is None:
            if said.type:
                self._open(said.type, said.confidence)
            return bool(said.type)
        question, correcting = self.question, self._correcting
        asked = question.slot if question else None
        changed = request.take(said, asked, correcting=correcting and said.answer != YES)
        changed |= asked in request.held and not correcting and any(said.mentions)
        if said.answer == YES or not (correcting or said.answer == NO or not changed):
            return changed
        if changed and said.other_words <= _CORRECTION_WORDS:
            return True
        return self._turn_elsewhere(request, said) or changed

    def _turn_elsewhere(self, request: Request, said: Said) -> bool:
        """The caller wants another thing than was thought. What it shares with the first is kept."""
        credible = said.answer == NO or said.confidence >= self._forms.sure
        call_type = said.type if said.type and credible else request.type
        other = Request(self._forms, self._reader, self._today, call_type, 0)
        other.take(said)
        if call_type == request.type and (
            other.form_name in (None, request.form_name) or not self._correcting
        ):
            return False
        shared = form.slots if (form := other.form) else other.kind.slots
        other.held = {name: held for name, held in request.held.items() if name in shared} | other.held
        if not form:
            other.topics |= request.topics
        self.request = other
        return True

    def _open(self, call_type: str, confidence: float) -> None:
        self.request = Request(self._forms, self._reader, self._today, call_type, confidence)
        for said in reversed(self._said):
            if not self.request.form:
                self.request.take(said)

    def _next(self) -> Move:
        if (request := self.request) is None:
            return self._ask(self._asker.type())
        if (form := request.form) is None:
            return self._ask(self._asker.form(request))
        for name in form.slots:
            question = self._asker.slot(form, name)
            if request.corrected[name] >= self._forms.keypad.after and not self._offered(question):
                self._failures[question.topic] = self._forms.keypad.after
                request.forget(name)
                return self._ask(question)
            if name in form.needs and name not in request.held:
                return self._ask(question)
        if request.sure and not request.kind.always_confirm:
            return self._answer()
        return self._ask(self._asker.confirmation(request, form))

    def _refused(self, said: Said | None) -> Move:
        request = self.request
        if request is None or (form := request.form) is None or not form.slots:
            return self._start_over()
        request.confidence = 0
        # A value that is refused and heard again is being misheard.
        repeated = {one.value for one in said.mentions} if said else set()
        doubted = [name for name, value in request.values.items() if value in repeated]
        if len(doubted) == 1:
            request.corrected[doubted[0]] += self._forms.keypad.after
            request.forget(doubted[0])
            return self._next()
        question = self._asker.correction(form)
        self._failures[question.topic] += bool(self.question and self.question.kind == "correction") or bool(
            said and said.other_words > 3
        )
        return self._ask(question)

    def _start_over(self, failures: int = 1) -> Move:
        self.request, self._said = None, self._said[-1:] if failures > 1 else []
        self._failures[self._asker.type().topic] += failures
        return self._next()

    def _choose(self, question: Question, choice: str) -> Move:
        request = self.request
        if self._turns > self._forms.most_turns:
            return self.drop()
        if request is None or question.kind == "type":
            self._open(choice, _KEYED)
        elif question.kind == "confirm":
            return self._answer() if choice == YES else self._refused(None)
        elif question.kind == "correction":
            if choice == START_OVER:
                return self._start_over()
            request.forget(choice)
            request.corrected[choice] += 1
            again = self._asker.slot(request.form, choice)
            self._failures[again.topic] = self._forms.keypad.after
            return self._ask(again)
        elif question.kind == "form":
            request.chosen = choice
        else:
            request.put(str(question.slot), choice, _KEYED)
        return self._next()

    def _enter_digits(self) -> Move:
        self._turns += 1
        slot, digits = str(self.question and self.question.slot), self._digits
        if self._turns > self._forms.most_turns:
            return self.drop()
        if self.request and self.request.put(slot, self._asker.keyed_value(slot, digits), _KEYED):
            return self._next()
        return self._fail(spare=1)  # for a slip of the finger

    def _fail(self, spare: int = 0) -> Move:
        if (question := self.question) is None:
            return self.drop()
        self._failures[question.topic] += 1
        if self._failures[question.topic] <= self._forms.keypad.after + spare:
            again = () if question.kind == "type" else fill(self._forms.questions.again)
            return self._ask(question, again, repeated=True)
        if question.kind == "form" and self.request and self.request.kind.otherwise:
            return self._answer()
        return self.drop()

    def _offered(self, question: Question) -> bool:
        return self._failures[question.topic] >= self._forms.keypad.after

    def _ask(self, question: Question, lead: Pieces = (), *, repeated: bool = False) -> Move:
        self.question, self._digits = question, ""
        offered = self._offered(question)
        standing = self._standing("open").model_copy(
            update={
                "question": question.kind,
                "slot": question.slot,
                "keys": dict(question.options or {}) if offered else None,
                "again": repeated,
            }
        )
        # An open question that has failed twice gives way to its menu.
        spoken = () if offered and question.kind == "type" else question.pieces
        return Move(standing, lead + spoken + (question.offer if offered else ()), question.prompt)

    def _answer(self) -> Move:
        self.question, pieces = None, Pieces()
        if request := self.request:
            form = request.form
            pieces = (
                self._wording.sentence(form.answer, form, request.values)
                if form
                else fill(request.kind.otherwise)
            )
        return Move(self._standing("answered"), pieces, state=self._forms.states.answered)

    def _standing(self, status: Literal["open", "answered", "dropped"]) -> RequestState:
        if (request := self.request) is None:
            return RequestState(number=self.number, status=status)
        return RequestState(
            number=self.number,
            status=status,
            type=request.type,
            form=request.form_name,
            values=request.values,
            concepts={name: str(self._forms.slots[name].concept) for name in request.values},
        )
