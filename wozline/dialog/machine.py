"""The state machine of the conversation: events and time in, actions out."""

from dataclasses import dataclass, field, replace
from datetime import date

from wozline.config.lines import CallSettings
from wozline.dialog import events
from wozline.dialog.events import (
    Action,
    Close,
    Enter,
    Event,
    HandOver,
    Note,
    Play,
    PlayForWizard,
    Stop,
    TakeConsent,
)
from wozline.dialog.requests.desk import Desk
from wozline.dialog.requests.enquiry import Enquiry, Move
from wozline.dialog.requests.wording import Pieces, named
from wozline.dialog.script import Script, State
from wozline.protocol.entries import Ending, Handover

LAST_WORDS_SECONDS = 60  # past the time limit, not even a closing prompt keeps the line


@dataclass
class _Waiting:
    """The turns that have had no answer yet."""

    turn: int  # the last of them
    since: float
    heard: dict[int, events.Recognised | None] = field(default_factory=dict)
    server_away: bool = False
    holds: int = 0


class Dialog:
    def __init__(self, script: Script, settings: CallSettings, today: date, staffed: bool = False) -> None:
        self._script = script
        self._settings = settings
        self.state = script.start
        self.wizard: str | None = None
        self.consented = False
        self.closed = False
        self._ringing = staffed
        self._admitted = False
        self._admitted_at = 0.0
        self._after_admission: str | None = None  # set while the dialog waits to learn who is calling
        self._playing = False
        self._speaking = False
        self._firm = False  # the prompt goes on even if the caller speaks
        self._quiet_since = 0.0
        self._wizard_active_at = 0.0
        self._waiting: _Waiting | None = None
        self._retries = 0
        self._ending: Ending | None = None  # close as soon as the prompt is over
        self._actions: list[Action] = []
        self._last_played: Play | None = None
        self._desk = script.requests and Desk(script, script.requests, settings.min_confidence, today)

    def handle(self, event: Event) -> list[Action]:
        self._actions = []
        if not self.closed:
            self._note(event)
        if self._after_admission and not self._ending:
            return self._actions
        if not self.closed:
            self._watch_clock(event.at)
        if not self.closed and not self._playing:
            self._go_on(event.at)
        return self._actions

    @property
    def concluded(self) -> bool:
        """It came to an end of its own, or to the one that a wizard chose."""
        if self._current.end:
            return self.state not in self._script.closings.values()
        return self._ending == "wizard"

    @property
    def _current(self) -> State:
        return self._script.states[self.state]

    @property
    def _asking(self) -> Enquiry | None:
        return self._desk.asking if self._desk and self._current.requests else None

    def _note(self, event: Event) -> None:
        waiting = self._waiting
        match event:
            case events.Answered():
                self._enter(self.state)
            case events.PromptFinished() if self._playing:
                self._playing, self._quiet_since = False, event.at
            case events.CallerHungUp():
                self._close("caller")
            case _ if self._ending:
                pass
            case events.Admitted() if self._after_admission:
                self._admitted, self._admitted_at, self._wizard_active_at = True, event.at, event.at
                self._resume(self._after_admission)
            case events.TurnedAway():
                self._resume((self._script.code or self._script.trouble).give_up)
            case events.Pressed():
                self._press(event.key, event.at)
            case events.Resumed():
                self._quiet_since = self._wizard_active_at = event.at
                if self._last_played and not (waiting or self._after_admission or self.wizard):
                    self._playing = True
                    self._actions.append(self._last_played)
            case events.SpeechStarted():
                self._speaking = True
                self._barge_in()
            case events.SpeechEnded():
                self._speaking, self._quiet_since, self._wizard_active_at = False, event.at, event.at
                self._waiting = _Waiting(event.turn, event.at, waiting.heard if waiting else {})
                self._waiting.heard[event.turn] = None
                if event.too_long and not self.wizard:
                    self._retry(self._script.trouble.too_long)
                    self._firm = True
            case events.Recognised() if waiting and event.turn in waiting.heard:
                waiting.heard[event.turn] = event
            case events.Recognised() if self._desk:
                self._desk.overhear_late(event)
            case events.NotRecognised() if waiting and event.turn in waiting.heard:
                waiting.server_away = True
            case events.WizardTook() if not self.wizard or event.reason == "transferred":
                self._wizard_active_at = event.at
                self._hand_over(event.wizard, event.reason)
            case events.WizardLeft() if self.wizard:
                self._hand_over(None, event.reason)
            case events.WizardPlayed() if self.wizard and self._admitted:
                self._wizard_active_at = event.at
                self._follow_wizard(event.prompt)
            case events.WizardStopped() if self.wizard and self._admitted and self._playing:
                self._stop()
                self._quiet_since = event.at
            case events.WizardHungUp() if self.wizard:
                self._ending = "wizard"

    def _watch_clock(self, at: float) -> None:
        if at >= self._settings.max_seconds + LAST_WORDS_SECONDS:
            self._close("time-limit")
        elif at >= self._settings.max_seconds and not self._ending:
            if self.wizard:
                self._hand_over(None, "time-limit")
            self._enter(self._script.time_up)
            self._ending = "time-limit"
        elif self._ringing and self._admitted and at >= self._admitted_at + self._settings.pickup_seconds:
            self._hand_over(None, "unclaimed")

    def _go_on(self, at: float) -> None:
        """Nothing is playing, so decide whether something should."""
        if self._ending:
            self._close(self._ending)
        elif self.wizard and self._admitted:
            self._cover_for_wizard(at)
        elif self._current.end:
            self._close("dialog")
        elif self._speaking and self._current.speech:
            pass  # The endpointer ends every turn, at the latest when it is too long.
        elif self._current.next:
            self._enter(self._current.next)
        elif self._waiting and self._current.speech:
            self._answer(self._waiting, at)
        elif at - self._quiet_since >= self._settings.silence_seconds:
            if self._desk and self._asking:
                self._make(self._desk.time_out())
            elif self._current.silence:
                self._enter(self._current.silence)
            else:
                self._retry(self._script.trouble.silence)

    def _cover_for_wizard(self, at: float) -> None:
        if self._speaking:
            return
        since = self._wizard_active_at if self._waiting else max(self._wizard_active_at, self._quiet_since)
        if at - since >= self._settings.wizard_seconds:
            self._hand_over(None, "idle")
        elif self._waiting:
            self._hold(self._waiting, at)

    def _answer(self, waiting: _Waiting, at: float) -> None:
        state, last = self._current, waiting.heard[waiting.turn]
        desk = self._desk if state.requests else None
        late = waiting.server_away or at - waiting.since >= self._settings.recognition_seconds
        if not late and not (all(waiting.heard.values()) if desk else last):
            self._hold(waiting, at)
        elif desk and (move := desk.hear(state, list(waiting.heard.values()))):
            self._make(move)
        elif last and (not last.text or last.confidence < self._settings.min_confidence):
            self._retry(self._script.trouble.unclear)
        else:
            # A turn that the server has not judged is accepted: it is recorded, and will be recognised later.
            self._enter(state.after_phrases(last.text if last else "") or state.speech or self.state)

    def _make(self, move: Move) -> None:
        if move.standing:
            self._actions.append(Note(move.standing))
        if move.state:
            self._enter(move.state, move.pieces)
        else:
            self._retries = 0
            self._play(move.prompt or self._current.prompt, move.pieces)

    def _hold(self, waiting: _Waiting, at: float) -> None:
        if at - self._quiet_since >= self._settings.hold_seconds * (2 if waiting.holds else 1):
            waiting.holds += 1
            self._playing, self._firm = True, False
            self._actions.append(Play(self._script.trouble.slow))

    def _press(self, key: str, at: float) -> None:
        state = self._current
        if self.wizard and self._admitted:
            return
        if self._desk and (enquiry := self._asking):
            if move := self._desk.press(key):
                self._make(move)
            elif enquiry.digits:
                self._quiet_since = at
                if self._playing:
                    self._stop()
        elif key in state.keys:
            if key == state.consent and not self.consented:
                self.consented, self._playing, self._after_admission = True, False, state.keys[key]
                self._actions.append(TakeConsent(state.prompt))
            else:
                self._enter(state.keys[key])

    def _resume(self, state: str) -> None:
        self._after_admission = None
        self._enter(state)

    def _barge_in(self) -> None:
        if not self._playing or self._firm:
            return
        resting = self._script.resting_state(self.state)
        if self._script.states[resting].speech:
            self._stop()
            self._move(resting)

    def _follow_wizard(self, prompt: str | None) -> None:
        """Keep the state in step with the wizard's prompts, so that the automaton can take over anywhere."""
        listening = (
            name
            for name, state in self._script.states.items()
            if state.prompt == prompt and not state.consent
        )
        self._move(next(listening, self._open_state()))
        self._playing, self._firm = True, False
        holding = prompt == self._script.trouble.slow
        if self._desk and not holding:
            self._desk.follow_wizard(self._waiting.heard if self._waiting else {}, prompt)
        self._actions.append(PlayForWizard(None if holding else self._answered()))

    def _open_state(self) -> str:
        """Where a prompt that belongs to no state leaves the call: listening."""
        states = self._script.states
        candidates = (self._script.resting_state(self.state), *states)
        return next((name for name in candidates if states[name].speech), self.state)

    def _retry(self, prompt: str) -> None:
        self._retries += 1
        if self._retries > self._script.trouble.retries:
            self._enter(self._current.give_up or self._script.trouble.give_up)
        else:
            self._play(self._current.again or prompt)

    def _enter(self, name: str, lead: Pieces = ()) -> None:
        self.state, self._retries = name, 0
        self._actions.append(Enter(name))
        self._play(self._current.prompt, lead and lead + named(self._current.prompt))

    def _move(self, name: str) -> None:
        if name != self.state:
            self.state, self._retries = name, 0
            self._actions.append(Enter(name))

    def _play(self, prompt: str, pieces: Pieces = ()) -> None:
        self._playing, self._firm = True, False
        self._last_played = Play(prompt, pieces=() if pieces == named(prompt) else pieces)
        self._actions.append(replace(self._last_played, answers=self._answered()))

    def _answered(self) -> int | None:
        waiting, self._waiting = self._waiting, None
        return waiting.turn if waiting else None

    def _stop(self) -> None:
        self._playing = False
        self._actions.append(Stop())

    def _hand_over(self, wizard: str | None, reason: Handover) -> None:
        self.wizard, self._ringing = wizard, False
        if self._desk and not wizard:
            self._desk.take_over()
        self._actions.append(HandOver(wizard, reason))

    def _close(self, ending: Ending) -> None:
        self.closed = True
        self._actions.append(Close(ending))
