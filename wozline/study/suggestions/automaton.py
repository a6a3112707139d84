"""What the automaton would ask or answer in a wizard's place, by the study's requests.toml."""

import functools
from collections.abc import Mapping
from datetime import UTC, datetime

from wozline.dialog.events import Recognised
from wozline.dialog.requests.loading import Requests
from wozline.dialog.requests.reading import Said
from wozline.dialog.requests.request import Request
from wozline.dialog.requests.wording import fill, prompt_in
from wozline.protocol.hypothesis import Hypothesis
from wozline.study.suggestions.situation import Situation


class Automaton:
    def __init__(self, requests: Requests) -> None:
        self._forms, self._reader = requests.forms, requests.reader
        self._read = functools.lru_cache(maxsize=64)(self._said)

    def next_prompts(self, situation: Situation, heard: Mapping[int, Hypothesis]) -> list[str]:
        """The questions that the request leaves open, or else the prompts in its answer."""
        if situation.type not in self._forms.types:
            return []
        request = Request(self._forms, self._reader, datetime.now(UTC).date(), situation.type, confidence=1)
        for prompt, turn in situation.request:
            said = self._read(Recognised.of(turn, heard[turn], at=0))
            request.take(said, self._forms.asked_by(prompt, request.type))
        if form := request.form:
            missing = [slot for slot in form.needs if slot not in request.values]
            questions = [form.ask.get(slot, self._forms.slots[slot].ask) for slot in missing]
        else:
            questions = [request.kind.which] if request.kind.which else []
        # A wizard has heard the answer to a question even where the station has not.
        questions = [name for name in questions if name not in situation.played]
        answer = map(prompt_in, fill(form.answer or "" if form else request.kind.otherwise))
        return questions or [name for name in answer if name]

    def is_question(self, prompt: str, call_type: str) -> bool:
        kind = self._forms.types.get(call_type)
        return kind is not None and (prompt == kind.which or bool(self._forms.asked_by(prompt, call_type)))

    def _said(self, turn: Recognised) -> Said:
        return self._reader.said([turn])
