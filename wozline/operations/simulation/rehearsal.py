"""A simulated call with no line and no clock: the dialog and understanding alone."""

from collections.abc import Callable
from datetime import date

from wozline.config.lines import CallSettings
from wozline.dialog import events
from wozline.dialog.course import Course, Guest
from wozline.dialog.repertoire import Repertoire
from wozline.operations.simulation.persona import MOST_REPLIES, Persona, Reply
from wozline.operations.simulation.report import Outcome
from wozline.protocol.entries import RequestState
from wozline.protocol.hypothesis import Hypothesis


class Rehearsal:
    def __init__(
        self,
        repertoire: Repertoire,
        settings: CallSettings,
        today: date,
        persona: Persona,
        hear: Callable[[str], Hypothesis],
    ) -> None:
        self._repertoire, self._settings, self._hear = repertoire, settings, hear
        self._course = Course(repertoire.script, settings, Guest("0"), today)
        self._outcome = Outcome(persona)
        self._state = repertoire.script.states[repertoire.script.start]
        self._playing: events.Play | None = None
        self._standing: RequestState | None = None
        self._at = 0.0

    def run(self) -> Outcome:
        outcome = self._outcome
        self._tell(events.Answered(at=0))
        while not (self._state.end or self._course.closed) and len(outcome.replies) < MOST_REPLIES:
            played, standing, self._playing, self._standing = self._playing, self._standing, None, None
            if played is None:
                self._at += self._settings.silence_seconds
                self._tell(events.Tick(at=self._at))
            elif self._state.consent and not self._course.admitted:
                self._tell(events.Pressed(self._state.consent, at=self._at))
            else:
                self._at += 1
                self._standing = standing
                self._tell(events.PromptFinished(at=self._at))
                if not self._playing and self._state.speech:
                    self._standing = None
                    self._give(outcome.persona.reply(played.prompt, standing))
        outcome.ended = self._state.end
        return outcome

    def _give(self, reply: Reply) -> None:
        self._outcome.add(reply)
        for key in reply.keys:
            self._tell(events.Pressed(key, at=self._at))
        if reply.text:
            turn, heard = self._outcome.turns, self._hear(reply.text)
            if heard.text != reply.text:
                self._outcome.lines.append(("heard", heard.text))
            self._tell(events.SpeechStarted(at=self._at))
            self._tell(events.SpeechEnded(turn, at=self._at))
            self._tell(events.Recognised.of(turn, heard, at=self._at))

    def _tell(self, event: events.Event) -> None:
        for action in self._course.handle(event):
            match action:
                case events.Enter():
                    self._state = self._repertoire.script.states[action.state]
                case events.Note():
                    self._standing = action.standing
                    self._outcome.standings.append(action.standing)
                case events.Play():
                    self._playing = action
                    self._outcome.lines.append(("station", self._repertoire.text(action)))
