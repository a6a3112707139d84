"""Decides the automaton's next move in a request: ask, confirm, answer or let it go."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Literal

from wozline.dialog.requests.forms import Forms
from wozline.dialog.requests.gathering import Gathering
from wozline.dialog.requests.questions import CLEAR_KEY, END_KEY, START_OVER, Asker, Question
from wozline.dialog.requests.reading import DONE, NO, REPEAT, YES, Reader, Said
from wozline.dialog.requests.request import Request
from wozline.dialog.requests.wording import Pieces, Wording, fill, named
from wozline.protocol.entries import RequestState

_KEYED = 1.0  # the confidence of a key
_PLAIN_REFUSAL_WORDS = 4


@dataclass(frozen=True)
class Move:
    """A question's `prompt` and all its `pieces`, or the `state` to go on in once they are said."""

    standing: RequestState | None = None
    pieces: Pieces = ()
    prompt: str | None = None
    state: str | None = None


class Enquiry:
    """One request from its first words to its answer. Every question counts towards a limit, so it ends."""

    def __init__(self, forms: Forms, reader: Reader, today: date, number: int) -> None:
        self._forms, self._number = forms, number
        self._asker, self._wording = Asker(forms), Wording(forms)
        self._gathering = Gathering(forms, reader, today)
        self.is_corrected_by = self._gathering.is_corrected_by
        self.question: Question | None = self._asker.type()  # none once it is answered or dropped
        self.digits = ""
        self._questions = 0
        self._failures: Counter[str] = Counter()  # by the question's topic
        self._refusals = 0
        self._needed_keypad = False

    def hear(self, said: Said | None) -> Move:
        """`said` is none for a turn that was too unclear."""
        question, request = self.question, self._request
        if said is None:
            return self._fail()
        if question and said.answer == REPEAT:
            return self._ask(question)
        if request and said.answer == NO and (menu := self._after_refusal(request, said)):
            return menu
        if self._take(said):
            no_wiser = question and question.kind == "form" and request is self._request and self.is_vague
            return self._fail() if no_wiser else self._next()
        if question and question.kind == "confirm" and said.answer == YES:
            return self._answer()
        if (
            said.answer == DONE
            and said.confidence >= self._forms.sure
            and self._questions
            and not said.mentions
        ):
            return self.drop(self._forms.states.done)
        if self._correcting and said.answer == NO:
            return self._ask_what_is_wrong(said)
        return self._fail() if question else self._next()

    def press(self, key: str) -> Move | None:
        """None while a value is being keyed, and for a key that was not offered."""
        if not (question := self.question):
            return None
        if question.options is None:
            self.digits = "" if key == CLEAR_KEY else self.digits + key.strip(END_KEY)
            complete = key == END_KEY or self._asker.is_complete(str(question.slot), self.digits)
            return self._enter_digits(question) if complete else None
        if key in question.options and (self._offered(question) or question.kind == "confirm"):
            return self._choose(question, question.options[key])
        return None

    def time_out(self) -> Move:
        return self._enter_digits(self.question) if self.question and self.digits else self._fail()

    def drop(self, state: str | None = None) -> Move:
        self.question = None
        return Move(self._standing("dropped"), state=state or self._forms.states.dropped)

    def overhear(self, said: Said) -> None:
        """While a wizard has the call, so that the automaton can take over with what is known."""
        if self._take(said):
            self.question = None

    def expect(self, prompt: str | None) -> bool:
        """Whether a wizard's prompt asks for a part of the request."""
        self.question = self._asker.of_prompt(self._request, prompt) if self._request else None
        self.digits = ""
        return self.question is not None

    @property
    def is_vague(self) -> bool:
        return not (self._request and self._request.form)

    @property
    def _request(self) -> Request | None:
        return self._gathering.request

    @property
    def _correcting(self) -> bool:
        return bool(self._request) and (not self.question or self.question.kind in ("confirm", "correction"))

    def _take(self, said: Said) -> bool:
        return self._gathering.take(
            said, self.question.slot if self.question else None, correcting=self._correcting
        )

    def _after_refusal(self, request: Request, said: Said) -> Move | None:
        """A caller who keeps saying no is not being understood, or is being asked about the wrong thing."""
        self._refusals += 1
        if self._refusals <= self._forms.keypad.after:
            return None
        if self._correcting and (form := request.form):
            request.confidence = 0
            return self._offer(self._asker.correction(form))
        self._refusals = 0
        self._gathering.start_over(said)
        return self._offer(self._asker.type())

    def _next(self) -> Move:
        self._gathering.recall()
        if (request := self._request) is None:
            return self._ask(self._asker.type())
        if (form := request.form) is None:
            return self._ask(self._asker.form(request))
        for name in form.slots:
            question = self._asker.slot(form, name)
            if request.corrected[name] >= self._forms.keypad.after and not self._offered(question):
                request.forget(name)
                return self._offer(question)
            if name in form.needs and name not in request.held:
                return self._ask(question)
        if request.sure and not request.kind.always_confirm:
            return self._answer()
        confirmation = self._asker.confirmation(request, form)
        del self._failures[confirmation.topic]
        return self._ask(confirmation)

    def _ask_what_is_wrong(self, said: Said | None) -> Move:
        if (request := self._request) is None or (form := request.form) is None or not form.slots:
            self._gathering.start_over()
            self._failures[self._asker.type().topic] += 1
            return self._next()
        request.confidence = 0
        if said and said.other_words <= _PLAIN_REFUSAL_WORDS and request.doubt(said):
            return self._next()
        question = self._asker.correction(form)
        return self._offer(question) if said is None and self._needed_keypad else self._ask(question)

    def _choose(self, question: Question, choice: str) -> Move:
        request = self._request
        if request is None or question.kind == "type":
            self._gathering.open(choice, _KEYED)
            if (request := self._request) and not request.form:
                return self._offer(self._asker.form(request))
        elif question.kind == "confirm":
            return self._answer() if choice == YES else self._ask_what_is_wrong(None)
        elif choice == START_OVER:
            self._refusals = 0
            self._gathering.start_over()
            return self._offer(self._asker.type())
        elif question.kind == "correction":
            request.forget(choice)
            request.confidence = 0
            return self._offer(self._asker.slot(request.form, choice))
        elif question.kind == "form":
            request.choose(choice)
        else:
            request.put(str(question.slot), choice, _KEYED)
        return self._next()

    def _enter_digits(self, question: Question) -> Move:
        slot = str(question.slot)
        if self._request and self._request.put(slot, self._asker.keyed_value(slot, self.digits), _KEYED):
            return self._next()
        return self._fail(spare=1)  # for a slip of the finger

    def _fail(self, spare: int = 0) -> Move:
        if (question := self.question) is None:
            return self.drop()
        after = self._forms.keypad.after
        # On a line that has needed the keypad once, one failure is enough.
        failures = self._failures[question.topic] = max(
            self._failures[question.topic] + 1, after * self._needed_keypad
        )
        if failures <= after + spare:
            return self._ask(question, again=True)
        if question.kind == "form" and self._request and self._request.kind.otherwise:
            return self._answer()
        return self.drop()

    def _offered(self, question: Question) -> bool:
        failed = self._failures[question.topic] >= self._forms.keypad.after
        return failed or (self._needed_keypad and question.kind == "confirm")

    def _offer(self, question: Question) -> Move:
        self._failures[question.topic] = self._forms.keypad.after
        return self._ask(question)

    def _ask(self, question: Question, *, again: bool = False) -> Move:
        self._questions += 1
        if self._questions > self._forms.most_questions:
            return self.drop()
        offered = self._offered(question)
        self.question, self.digits = question, ""
        self._needed_keypad |= offered
        pieces = fill(self._forms.questions.again) + named(question.prompt) if again else question.pieces
        if question.kind == "type":
            pieces = (
                () if offered else question.pieces
            )  # The prompt apologises already, and the menu replaces it.
        keys = dict(question.options or {}) if offered else None
        asking = {"question": question.kind, "slot": question.slot, "keys": keys, "again": again}
        standing = self._standing("open").model_copy(update=asking)
        return Move(standing, pieces + question.offer * offered, question.prompt)

    def _answer(self) -> Move:
        self.question, pieces = None, Pieces()
        if (request := self._request) and (form := request.form):
            pieces = self._wording.sentence(form.answer, form, request.values)
        elif request:
            pieces = fill(request.kind.otherwise)
        return Move(self._standing("answered"), pieces, state=self._forms.states.answered)

    def _standing(self, status: Literal["open", "answered", "dropped"]) -> RequestState:
        if (request := self._request) is None:
            return RequestState(number=self._number, status=status)
        return RequestState(
            number=self._number,
            status=status,
            type=request.type,
            form=request.form_name,
            values=request.values,
            concepts={name: str(self._forms.slots[name].concept) for name in request.values},
        )
