"""dialog.toml: the states of a call, and the checks that every call can end."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PrivateAttr, StringConstraints

from wozline.config.section import Section, read_toml
from wozline.dialog.requests.loading import Requests, load_requests
from wozline.errors import WozlineError, did_you_mean

Key = Annotated[str, StringConstraints(pattern=r"^[0-9*#]$")]


def _words(text: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"\w+", unicodedata.normalize("NFC", text.casefold())))


class State(Section):
    prompt: str
    next: str | None = None
    speech: str | None = None
    phrases: dict[str, tuple[str, ...]] = {}
    requests: bool = False  # a turn that is understood is taken up, by requests.toml
    answers: dict[Literal["yes", "no", "done"], str] = {}
    keys: dict[Key, str] = {}
    consent: Key | None = None
    silence: str | None = None
    again: str | None = None
    give_up: str | None = None
    end: bool = False

    @property
    def exits(self) -> list[str]:
        replies = (*self.phrases, *self.answers.values(), *self.keys.values())
        return [name for name in (self.next, self.speech, self.silence, *replies) if name]

    def after_phrases(self, text: str) -> str | None:
        for target, phrases in self.phrases.items():
            # Longest first and without backtracking, so that any text is judged in linear time.
            choices = "|".join(sorted(map(_words, phrases), key=len, reverse=True))
            if text and re.fullmatch(f"(?>{choices})++", _words(text)):
                return target
        return None


class Trouble(Section):
    silence: str
    unclear: str
    too_long: str
    slow: str
    retries: int = Field(2, ge=0, le=20)
    give_up: str


class CodePrompts(Section):
    prompt: str
    wrong: str
    right: str
    scenario: str | None = None
    all_done: str | None = None
    tries: int = Field(3, ge=1, le=5)
    give_up: str


class FarewellPrompts(Section):
    reference: str | None = None
    questions: dict[str, str] = {}
    debrief: str | None = None


def number_prompt(number: int | str) -> str:
    return f"number-{number}"


class Script(Section):
    start: str
    time_up: str
    plain: bool = False
    trouble: Trouble
    code: CodePrompts | None = None
    farewell: FarewellPrompts = FarewellPrompts()
    states: dict[str, State]
    _requests: Requests | None = PrivateAttr(None)

    @property
    def requests(self) -> Requests | None:
        """None in a plain dialog."""
        return self._requests

    @property
    def closings(self) -> dict[str, str]:
        """The states that end a call before its time, by the place that names them."""
        closings = {"time_up": self.time_up, "trouble.give_up": self.trouble.give_up}
        if self.code:
            closings["code.give_up"] = self.code.give_up
        own = {f'give_up of "{name}"': state.give_up for name, state in self.states.items() if state.give_up}
        return closings | own

    def resting_state(self, name: str) -> str:
        """Where a run of `next` states comes to wait or to end."""
        while following := self.states[name].next:
            name = following
        return name


def load_script(folder: Path, prompts: Collection[str] | None) -> Script:
    """`prompts` names the recorded prompts. Without it, all but the prompts is checked."""
    script = read_toml(folder / "dialog.toml", Script)
    faults = [*_unknown_states(script), *_muddled_states(script)] or [
        *_dead_ends(script),
        *_eavesdropping(script),
    ]
    if prompts is not None:
        faults += _unknown_prompts(_prompts_used(script), prompts)
    faults = [f"dialog.toml: {fault}" for fault in faults]
    if not script.plain and any(state.requests for state in script.states.values()):
        try:
            script._requests = requests = load_requests(folder)
        except WozlineError as error:
            faults.append(str(error))
        else:
            unknown = _unknown_prompts(requests.prompts, prompts) if prompts is not None else ()
            faults += [f"requests.toml: {fault}" for fault in (*_loose_ends(script, requests), *unknown)]
    if faults:
        raise WozlineError("\n".join(faults))
    return script


def _loose_ends(script: Script, requests: Requests) -> Iterator[str]:
    for key, name in requests.forms.states:
        if name not in script.states:
            yield f'states.{key} is "{name}", which is no state.{did_you_mean(name, script.states)}'


def _prompts_used(script: Script) -> list[tuple[str, str | None]]:
    uses = [
        (f"trouble.{kind}", getattr(script.trouble, kind))
        for kind in ("silence", "unclear", "too_long", "slow")
    ]
    uses += [
        (f'state "{name}"', used)
        for name, state in script.states.items()
        for used in (state.prompt, state.again)
    ]
    code, farewell = script.code, script.farewell
    if code:
        uses += [(f"code.{key}", used) for key, used in code if key not in ("tries", "give_up")]
    uses += [("farewell.reference", farewell.reference), ("farewell.debrief", farewell.debrief)]
    uses += [(f"farewell.questions.{name}", used) for name, used in farewell.questions.items()]
    if farewell.reference or (code and code.scenario):
        uses += [("reading out a number", number_prompt(digit)) for digit in range(10)]
    return uses


def _unknown_prompts(uses: Iterable[tuple[str, str | None]], prompts: Collection[str]) -> Iterator[str]:
    for place, prompt in uses:
        if prompt is not None and prompt not in prompts:
            yield f'{place} plays "{prompt}", which is no recorded prompt.{did_you_mean(prompt, prompts)}'


def _unknown_states(script: Script) -> Iterator[str]:
    closings = script.closings.items()
    exits = [(f'state "{name}"', target) for name, state in script.states.items() for target in state.exits]
    for place, target in [("start", script.start), *exits, *closings]:
        if target not in script.states:
            yield f'{place} leads to "{target}", which is no state.{did_you_mean(target, script.states)}'
    for place, target in closings:
        if target in script.states and not script.states[target].end:
            yield f'{place} leads to "{target}", which must have end = true.'


def _muddled_states(script: Script) -> Iterator[str]:
    for name, state in script.states.items():
        if state.end and state.exits:
            yield f'state "{name}" ends the call, so it cannot lead on.'
        if state.next and len(state.exits) > 1:
            yield f'state "{name}" goes on at once by next, so it cannot also wait for the caller.'
        for key in ("phrases", "requests", "answers"):
            if getattr(state, key) and not state.speech:
                yield f'state "{name}" has {key}, so it needs speech for all other turns.'
        if state.consent and state.consent not in state.keys:
            yield f'state "{name}" takes consent by key {state.consent}, which is not among its keys.'


def _dead_ends(script: Script) -> Iterator[str]:
    ending = {name for name, state in script.states.items() if state.end}
    while (
        more := {name for name, state in script.states.items() if ending.intersection(state.exits)} - ending
    ):
        ending |= more
    for name in script.states:
        if name not in ending:
            yield f'state "{name}" has no way out: nothing leads from it to a state with end = true.'


def _eavesdropping(script: Script) -> Iterator[str]:
    reached = [script.start]
    for name in reached:
        state = script.states[name]
        if state.speech:
            yield f'state "{name}" listens, but can be reached before the caller has given consent.'
            continue
        exits = [
            state.next,
            state.silence,
            *(target for key, target in state.keys.items() if key != state.consent),
        ]
        reached += [target for target in dict.fromkeys(exits) if target and target not in reached]
