"""A call from end to end: consent, the caller's code, the conversation, the farewell."""

from dataclasses import dataclass
from datetime import date

from wozline.config.lines import CallSettings
from wozline.dialog import events
from wozline.dialog.asides import Aside, Farewell, Reception
from wozline.dialog.events import Action, Admit, Close, Event, Finish, Play, Stop, TakeConsent
from wozline.dialog.machine import LAST_WORDS_SECONDS, Dialog
from wozline.dialog.script import Script
from wozline.protocol.entries import Ending


@dataclass(frozen=True)
class Guest:
    reference: str


@dataclass(frozen=True)
class Listed:
    """Somebody from the speaker list, if they can show it."""

    known: bool = False  # they came by their personal link


class Course:
    """Gives the floor to the dialog, or to an aside before or after it."""

    def __init__(
        self,
        script: Script,
        settings: CallSettings,
        caller: Guest | Listed,
        today: date,
        staffed: bool = False,
    ) -> None:
        self._script = script
        self._settings = settings
        self._caller = caller
        self._dialog = Dialog(script, settings, today, staffed)
        self.admitted = False
        self.closed = False
        self._aside: Aside | None = None
        self._playing = False
        self._quiet_since = 0.0
        self._spoke = self._finished = False
        self._last_call = isinstance(caller, Guest)  # an earlier debrief would spoil the calls to come
        self._ending: Ending = "no-code"

    @property
    def wizard(self) -> str | None:
        return None if self._dialog.closed else self._dialog.wizard

    @property
    def conversing(self) -> bool:
        """Whether what the caller says is a turn."""
        return self.admitted and self._aside is None

    def may_log(self, key: str) -> bool:
        """Until the caller is admitted, any key that the opening does not offer may be part of a code."""
        return self.admitted or (self._aside is None and key in self._script.states[self._dialog.state].keys)

    def handle(self, event: Event) -> list[Action]:
        if self.closed:
            return []
        actions = self._step_aside(self._aside, event) if self._aside else self._converse(event)
        self.closed = any(isinstance(action, Close) for action in actions)
        return actions

    def _converse(self, event: Event) -> list[Action]:
        self._spoke |= isinstance(event, events.SpeechStarted)
        actions = self._dialog.handle(event)
        if self._spoke and not self._finished and self._dialog.concluded:
            self._finished = True
            actions.insert(0, Finish())
        match actions:
            case [*before, Close(ending)]:
                return before + self._part(ending, event.at)
            case [TakeConsent(), *_]:
                return actions + self._receive(event.at)
        return actions

    def _receive(self, at: float) -> list[Action]:
        if isinstance(self._caller, Guest):
            return self._admit(at)
        self._aside = Reception(self._script.code, self._script.trouble.slow, self._settings)
        self._playing, self._quiet_since = False, at
        return self._track([Stop(), *self._aside.start(self._caller.known)])

    def _admit(self, at: float) -> list[Action]:
        self.admitted, self._aside = True, None
        return [Admit(), *self._dialog.handle(events.Admitted(at=at))]

    def _part(self, ending: Ending, at: float) -> list[Action]:
        if not self.admitted:
            return [Close("no-code" if self._dialog.consented else ending)]
        if ending == "caller" or not self._script.states[self._dialog.state].end:
            return [Close(ending)]  # A wizard who plays no closing prompt means to cut the line.
        self._ending, self._playing = ending, False
        self._aside = Farewell(
            self._script.farewell,
            self._settings,
            reference=self._caller.reference if isinstance(self._caller, Guest) else None,
            ask=self._spoke,
            debrief=self._last_call and (self._finished or isinstance(self._caller, Guest)),
        )
        actions = self._step_aside(self._aside, events.Tick(at=at))
        if self._dialog.wizard and not self._aside.over:
            actions.insert(0, events.HandOver(None, "finished"))
        return actions

    def _step_aside(self, aside: Aside, event: Event) -> list[Action]:
        at = event.at
        if isinstance(event, events.CallerHungUp) or at >= self._settings.max_seconds + LAST_WORDS_SECONDS:
            return [Close(self._ending)]
        actions: list[Action] = []
        match event:
            case events.PromptFinished() if self._playing:
                self._playing, self._quiet_since = False, at
            case events.Resumed():
                self._quiet_since = at
            case events.Pressed():
                if actions := self._track(aside.press(event.key)):
                    self._quiet_since = at
            case events.Identified() | events.CodeRefused() if isinstance(aside, Reception):
                if isinstance(event, events.Identified):
                    self._last_call, self._ending = event.last_call, "caller"
                actions = self._track(aside.hear(event))
            case events.WizardTook() | events.WizardLeft() | events.WizardHungUp() if not self.admitted:
                actions = self._dialog.handle(event)
                if self._dialog.closed:
                    return [*actions[:-1], Close(self._ending)]
        if not aside.over and not self._playing:
            actions += self._track(aside.go_on(at - self._quiet_since))
        if not aside.over:
            return actions
        if not isinstance(aside, Reception):
            return [*actions, Close(self._ending)]
        if aside.admitted:
            return actions + self._admit(at)
        self._aside = None
        return actions + self._dialog.handle(events.TurnedAway(at=at))

    def _track(self, actions: list[Action]) -> list[Action]:
        for action in actions:
            if isinstance(action, Play | Stop):
                self._playing = isinstance(action, Play)
        return actions
