"""A caller with a scenario, who hears the station perfectly and knows only what it says."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wozline.dialog.requests.questions import END_KEY, START_OVER
from wozline.dialog.requests.reading import NO, YES
from wozline.dialog.requests.scoring import Score, score, slots_right
from wozline.dialog.script import Script
from wozline.operations.simulation.wording import Callers, SlotWording
from wozline.protocol.entries import RequestState
from wozline.study.scenarios import Draft
from wozline.study.tasks import PLACEHOLDER

MOST_REPLIES = 40  # a call that needs more is stuck
_OBJECTIONS = 3  # to a wrong answer, before they resign themselves


@dataclass(frozen=True)
class Reply:
    text: str = ""
    keys: str = ""


class Persona:
    def __init__(self, scenario: Draft, callers: Callers, script: Script, seed: str) -> None:
        self.scenario = scenario
        self._callers, self._script = callers, script
        self._request = callers.requests[scenario.task][scenario.subtask]
        self._random = random.Random(seed)
        self._last = Reply()
        self._asked = self._finished = False
        self._first_prompt: str | None = None
        self._objections = 0

    def score(self, standings: Sequence[RequestState]) -> Score:
        return score(self.scenario.task, self.scenario.slots, standings, self._request.forms)

    def reply(self, prompt: str | None, standing: RequestState | None) -> Reply:
        """To a prompt that waits for the caller. Its `standing` holds the values that it read back."""
        trouble = self._script.trouble
        if standing and not self._finished:
            self._last = self._to_request(standing)
        elif not self._asked or (prompt == self._first_prompt and not self._finished):
            self._first_prompt = prompt
            self._last = Reply(self._ask())
        elif self._finished or prompt not in (trouble.silence, trouble.unclear, trouble.too_long):
            self._last = self._to_wizard(prompt) or self._finish()
        return self._last

    def _to_wizard(self, prompt: str | None) -> Reply | None:
        requests, task = self._script.requests, self.scenario.task
        asked = requests.forms.asked_by(prompt, task) if requests and task in requests.forms.types else None
        return self._about(asked, "answer") if asked in self.scenario.slots and not self._finished else None

    def _to_request(self, standing: RequestState) -> Reply:
        menu = {meaning: key for key, meaning in (standing.keys or {}).items()}
        wrong = [name for name, right in slots_right(standing, self.scenario.slots).items() if not right]
        forms = self._request.forms
        astray = standing.type != self.scenario.task or bool(forms and standing.form not in forms)
        match standing.question:
            case "type":
                return _press(menu, self.scenario.task) or Reply(self._ask())
            case "form":
                wanted = forms if standing.type == self.scenario.task else ()
                return _press(menu, *wanted, START_OVER) or Reply(self._ask())
            case "slot":
                return self._give(str(standing.slot), standing, menu)
            case "confirm" if not (astray or wrong):
                return _press(menu, YES) or Reply(self._word(self._callers.replies.yes))
            case "confirm" if menu:
                return Reply(keys=menu[NO])
            case "correction" if menu:
                slot = None if astray or not wrong else self._their_name(wrong[0], standing)
                return Reply(keys=menu.get(slot or START_OVER, menu[START_OVER]))
            case None:
                self._objections += 1
                if standing.status == "dropped" or not (astray or wrong) or self._objections > _OBJECTIONS:
                    return self._finish()
        return self._restate() if astray or not wrong else self._about(wrong[0], "correct")

    def _give(self, asked: str, standing: RequestState, menu: Mapping[str, str]) -> Reply:
        forms = self._script.requests and self._script.requests.forms
        name = next((name for name in self.scenario.slots if self._their_name(name, standing) == asked), None)
        if name is None or not forms:
            return self._restate()
        value, kind = str(self.scenario.slots[name]["value"]), forms.slots[asked].kind
        if standing.keys is None or kind == "choice":
            return _press(menu, value) or self._about(name, "answer")
        if kind == "number":
            return Reply(keys=value + END_KEY * (len(value) < len(str(forms.slots[asked].range[1]))))
        swapped = kind == "date" and not forms.keypad.month_first
        return Reply(keys=value[3:] + value[:2] if swapped else value[:2] + value[3:])

    def _their_name(self, name: str, standing: RequestState) -> str | None:
        """What the station calls one of the scenario's slots."""
        theirs = self._script.requests.forms.slots if self._script.requests else {}
        spoken_of = [*filter(None, [standing.slot]), *standing.values]
        concept = self.scenario.slots[name]["concept"]
        alike = (
            one for one in spoken_of if one not in self.scenario.slots and theirs[one].concept == concept
        )
        return name if name in theirs else next(alike, None)

    def _ask(self) -> str:
        self._asked = True
        sentence = self._random.choice(self._request.say)
        return self._word([PLACEHOLDER.sub(lambda slot: self.scenario.slots[slot[1]]["text"], sentence)])

    def _restate(self) -> Reply:
        request = self._ask()
        lead = self._random.choice(self._callers.replies.restate)
        return Reply(lead.replace("{}", request[0].lower() + request[1:]))

    def _about(self, name: str, how: str) -> Reply:
        slot = self.scenario.slots[name]
        wording: SlotWording = self._callers.slots.get(name) or self._callers.slots[slot["concept"]]
        return Reply(self._word([sentence.replace("{}", slot["text"]) for sentence in getattr(wording, how)]))

    def _finish(self) -> Reply:
        self._finished = True
        return Reply(self._word(self._callers.replies.done))

    def _word(self, sentences: Sequence[str]) -> str:
        text = self._random.choice(sentences)
        for pattern, replacements in self._callers.rewrite.items():
            text = pattern.sub(self._random.choice(replacements), text)
        return text[:1].upper() + text[1:]


def _press(menu: Mapping[str, str], *wanted: str) -> Reply | None:
    return next((Reply(keys=menu[meaning]) for meaning in wanted if meaning in menu), None)
