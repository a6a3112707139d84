"""What the automaton would ask or answer in a wizard's place, by the study's requests.toml."""

import functools
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from wozline.dialog.events import Recognised
from wozline.dialog.requests.loading import Requests
from wozline.dialog.requests.request import Request
from wozline.dialog.requests.wording import fill, prompt_in
from wozline.protocol.hypothesis import Hypothesis
from wozline.study.suggestions.situation import Situation


class Plan(NamedTuple):
    next: Sequence[str] = ()  # the questions that the request leaves open, or else the prompts in its answer
    questions: Collection[str] = ()  # all of its call type's
    answered: Collection[str] = ()


class Automaton:
    def __init__(self, requests: Requests, prompts: Collection[str]) -> None:
        self._forms, self._prompts = requests.forms, prompts
        self._read = functools.lru_cache(maxsize=64)(lambda turn: requests.reader.said([turn]))
        self._request = functools.partial(Request, requests.forms, requests.reader, datetime.now(UTC).date())

    def plan(self, situation: Situation, heard: Mapping[int, Hypothesis]) -> Plan:
        if (kind := self._forms.types.get(situation.type)) is None:
            return Plan()
        slots = {name: slot for name in self._prompts if (slot := self._forms.asked_by(name, situation.type))}
        request = self._request(situation.type, confidence=1)
        for prompt, turn in situation.request:
            request.take(self._read(Recognised.of(turn, heard[turn], at=0)), slots.get(prompt or ""))
        which = [kind.which] if kind.which else []
        answered = [name for name, slot in slots.items() if slot in request.held]
        if form := request.form:
            missing = [slot for slot in form.needs if slot not in request.held]
            questions = [form.ask.get(slot, self._forms.slots[slot].ask) for slot in missing]
            answer, answered = form.answer or "", answered + which
        else:
            questions, answer = which, kind.otherwise
        # A wizard has heard the answer to a question even where the station has not.
        questions = [name for name in questions if name not in situation.played]
        closing = [name for name in map(prompt_in, fill(answer)) if name]
        return Plan(questions or closing, [*slots, *which], answered)
