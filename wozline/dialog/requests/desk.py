"""The requests of one call: when one starts, and when a turn is left to the plain dialog."""

from collections.abc import Iterable, Sequence
from datetime import date

from wozline.dialog.events import Recognised
from wozline.dialog.requests.enquiry import Enquiry, Move
from wozline.dialog.requests.loading import Requests
from wozline.dialog.requests.reading import DONE, REPEAT, Said
from wozline.dialog.script import Script, State

_SHORT_REPLY = 7  # words

Turns = dict[int, Recognised | None]


class Desk:
    def __init__(self, script: Script, requests: Requests, min_confidence: float, today: date) -> None:
        self._script, self._requests = script, requests
        self._min_confidence, self._today = min_confidence, today
        self._enquiry: Enquiry | None = None  # the latest, which can still be corrected after its answer
        self._count = 0
        self._patient = True  # whether a turn that is no request is asked for again
        self._to_repeat: Move | None = Move()  # it is said again once
        self._with_wizard: list[tuple[Turns, str | None]] = []  # turns, and the prompt that answered them

    @property
    def asking(self) -> Enquiry | None:
        """The request that waits for the caller's answer to a question."""
        return self._enquiry if self._enquiry and self._enquiry.question else None

    def hear(self, state: State, turns: Sequence[Recognised | None]) -> Move | None:
        """A turn that is none was not recognised in time. With no move, the plain dialog goes on."""
        said = self._read(turns)
        if not all(turns) or (said is None and self._clear(turns)):
            move = self._noted(self.asking.drop()) if self.asking else None
            self._forget()
            return move
        if said and (asking := self.asking) and asking.is_vague and (end := state.after_phrases(said.text)):
            return self._noted(asking.drop(end))  # Their first goodbye was misheard.
        if not self.asking and not (said and self._enquiry and self._enquiry.is_corrected_by(said)):
            if said and (move := self._short_reply(state, said)):
                return move
            understood = any(turn and turn.meaning for turn in turns)
            if not (said and said.type) and not (self._patient and understood):
                return None
            self._start()
        return self._noted(self._enquiry.hear(said)) if self._enquiry else None

    def press(self, key: str) -> Move | None:
        move = self.asking.press(key) if self.asking else None
        return self._noted(move) if move else None

    def time_out(self) -> Move:
        return self._noted(self.asking.time_out()) if self.asking else Move()

    def follow_wizard(self, answered: Turns, prompt: str | None) -> None:
        self._with_wizard.append((answered, prompt))

    def overhear_late(self, turn: Recognised) -> None:
        """A wizard who listens may answer before the recogniser does."""
        for answered, _ in self._with_wizard:
            if turn.turn in answered:
                answered[turn.turn] = turn

    def take_over(self) -> None:
        """Go on with what the caller told the wizard, from the wizard's last question."""
        trouble = self._script.trouble
        for answered, prompt in self._with_wizard:
            if said := self._read(answered.values()):
                if said.type and not self._enquiry:
                    self._start()
                if self._enquiry:
                    self._enquiry.overhear(said)
            if any(state.prompt == prompt for state in self._script.states.values()):
                self._forget()
                self._patient = True
            elif prompt not in (trouble.silence, trouble.unclear, trouble.too_long):
                # The answer to a question that the forms do not know is accepted as it is.
                self._patient = self._enquiry is not None and self._enquiry.expect(prompt)
                self._to_repeat = None
        self._with_wizard = []

    def _short_reply(self, state: State, said: Said) -> Move | None:
        if said.answer == REPEAT and (again := self._to_repeat):
            self._to_repeat = None
            return again
        target = state.after_phrases(said.text)
        if not target and not said.type and (said.answer == DONE or len(said.text.split()) <= _SHORT_REPLY):
            target = next((name for answer, name in state.answers.items() if answer == said.answer), None)
        if target:
            self._forget()
        return Move(state=target) if target else None

    def _clear(self, turns: Iterable[Recognised | None]) -> list[Recognised]:
        return [turn for turn in turns if turn and turn.text and turn.confidence >= self._min_confidence]

    def _read(self, turns: Iterable[Recognised | None]) -> Said | None:
        clear = self._clear(turns)
        return self._requests.reader.said(clear) if any(turn.meaning for turn in clear) else None

    def _start(self) -> None:
        self._count += 1
        self._enquiry = Enquiry(self._requests.forms, self._requests.reader, self._today, self._count)

    def _noted(self, move: Move) -> Move:
        if move.standing and move.standing.status == "dropped":
            self._forget()
            self._patient = False
        elif move.state:
            self._patient, self._to_repeat = True, move
        return move

    def _forget(self) -> None:
        self._enquiry, self._to_repeat = None, Move()
