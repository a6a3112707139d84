"""One call from answer to hang-up: it feeds the dialog with events, and carries out its actions."""

from datetime import UTC, datetime

from wozline.audio.endpointing import Onset
from wozline.client.hearing import Hearing
from wozline.client.identifying import Identifying
from wozline.client.journal import Journal
from wozline.client.line_watch import LineWatch
from wozline.client.lines.line import Connection
from wozline.client.media import Media, Step
from wozline.client.services import Services
from wozline.client.speaking import Speaking, Utterance
from wozline.corpus.recording import Recording
from wozline.dialog import events
from wozline.dialog.course import Course
from wozline.dialog.repertoire import Repertoire
from wozline.protocol import entries, hub

_LINGER_SECONDS = 0.3  # lets the caller's jitter buffer play the last word out


class Call:
    def __init__(
        self,
        id: str,
        connection: Connection,
        recording: Recording,
        repertoire: Repertoire,
        services: Services,
    ) -> None:
        study = services.study
        started_at = datetime.now(UTC)
        staffed = study.is_staffed(started_at)
        self.id = id
        self.catalogue = repertoire.catalogue
        self._repertoire = repertoire
        self._connection = connection
        self._hub = services.hub
        self._pace = services.pace
        self._holding_prompt = repertoire.script.trouble.slow
        self._consent = study.consent
        self._media = Media(connection, recording, study.calls, services.detecting)
        self.journal = Journal(id, recording, services.hub)
        self._identifying = Identifying(
            services.roster, connection, repertoire.script, self._media, self.journal, self._handle
        )
        today = started_at.astimezone().date()
        self._dialog = Course(repertoire.script, study.calls, self._identifying.caller, today, staffed)
        self._max_seconds = study.calls.max_seconds
        self._held = False
        self.hearing = Hearing(services, self._media, self.journal, self._handle)
        self._speaking = Speaking(self._media, self.journal)
        self._line_watch = LineWatch(self._media, self.journal, services.hub)
        self._listened_to = False
        self._last_said: Utterance | None = None
        self._ending: entries.Ending = "interrupted"
        self.journal.add(
            entries.Opened(
                at=0,
                started_at=started_at,
                line=connection.line,
                language=study.language,
                staffed=staffed,
                synthetic=connection.synthetic,
                tag=connection.tag,
            )
        )

    async def run(self) -> None:
        try:
            self._handle(events.Answered(at=0))
            while not self._dialog.closed and not self.journal.erased:
                await self._tick()
            over = self._media.now + _LINGER_SECONDS
            while not self._connection.closed and self._media.now < over:
                await self._tick()
        finally:
            self._dialog.closed = True
            self._identifying.cancel()
            self._speaking.stop()
            self._follow(self._media.finish())
            missing = round(self._media.missing, 3)
            self.journal.add(entries.Closed(at=self._media.now, ending=self._ending, missing=missing))

    def obey(self, command: hub.Command) -> None:
        if isinstance(command, hub.OwnersCommand) and command.wizard != self._dialog.wizard:
            return
        at = self._media.now
        match command:
            case hub.Listen():
                self._listened_to = command.on
            case hub.Take():
                self._handle(events.WizardTook(command.wizard, at=at))
            case hub.Transfer():
                self._handle(events.WizardTook(command.to, "transferred", at=at))
            case hub.Release():
                self._handle(events.WizardLeft(command.reason, at=at))
            case hub.PlayPrompt() if command.prompt in self.catalogue.audio:
                self._offer(self._recorded(events.Play(command.prompt)))
            case hub.Speak() if command.ulaw:
                self._offer(Utterance(command.prompt, command.text, command.ulaw, command.reply))
            case hub.Repeat() if self._last_said:
                self._offer(self._last_said)
            case hub.StopPrompt():
                self.journal.add(entries.WizardActed(at=at, wizard=command.wizard, action=command.kind))
                self._handle(events.WizardStopped(at=at))
            case hub.HangUp():
                self.journal.add(entries.WizardActed(at=at, wizard=command.wizard, action=command.kind))
                self._handle(events.WizardHungUp(at=at))
            case hub.Acted():
                self.journal.add(entries.WizardActed(at=at, **command.model_dump(exclude={"kind", "call"})))

    def lose_console(self) -> None:
        self._listened_to = False
        self._handle(events.WizardLeft("disconnected", at=self._media.now))

    async def _tick(self) -> None:
        await self._pace.tick(urgent=self._listened_to)
        self._follow(await self._media.step())
        at = self._media.now
        was_held, self._held = self._held, self._connection.held and at < self._max_seconds
        if self._connection.closed:
            self._handle(events.CallerHungUp(at=at))
        elif not self._held:
            self._handle(events.Resumed(at=at) if was_held else events.Tick(at=at))
        self._line_watch.look(at)

    def _follow(self, step: Step) -> None:
        at = self._media.now
        if step.prompt_finished:
            self._speaking.end(cut=False)
            self._handle(events.PromptFinished(at=at))
        self.hearing.add(step.caller)
        if self._listened_to and self._dialog.admitted and step.caller:
            self._hub.send(hub.Audio(call=self.id, ulaw=step.caller))
        for key in step.keys:
            if self._dialog.may_log(key):
                self.journal.add(entries.KeyPressed(at=at, key=key))
            self._handle(events.Pressed(key, at=at))
        for mark in step.marks:
            assisted = self._dialog.wizard is not None
            if not isinstance(mark, Onset):
                self.hearing.end_turn(mark, assisted)
            elif self._dialog.conversing:
                self.hearing.start_turn(mark, watched=assisted or self._listened_to)

    def _handle(self, event: events.Event, wizards_choice: Utterance | None = None) -> None:
        for action in self._dialog.handle(event):
            match action:
                case events.Play():
                    self._say(self._recorded(action), None, action.answers)
                case events.PlayForWizard() if wizards_choice:
                    self._say(wizards_choice, self._dialog.wizard, action.answers)
                case events.Stop():
                    self._speaking.stop()
                case events.Enter():
                    self.journal.add(entries.StateEntered(at=event.at, state=action.state))
                case events.Note():
                    self.journal.add(entries.Enquired(at=event.at, **action.standing.model_dump()))
                case events.TakeConsent():
                    wording = self.catalogue.prompts[action.prompt].text
                    version = self._consent.version_of(wording)
                    self.journal.add(entries.Consented(at=event.at, wording=wording, version=version))
                case events.Identify():
                    self._identifying.check(action.code)
                case events.Admit():
                    self._identifying.admit()
                case events.Finish():
                    self.journal.add(entries.Finished(at=event.at))
                case events.Score():
                    self.journal.add(
                        entries.Scored(at=event.at, question=action.question, score=action.score)
                    )
                case events.HandOver():
                    self.journal.add(entries.Handled(at=event.at, wizard=action.wizard, reason=action.reason))
                case events.Close():
                    self._ending = action.ending

    def _recorded(self, play: events.Play) -> Utterance:
        return Utterance(play.prompt, self._repertoire.text(play), self._repertoire.audio(play))

    def _offer(self, wizards_choice: Utterance) -> None:
        self._handle(events.WizardPlayed(wizards_choice.prompt, at=self._media.now), wizards_choice)

    def _say(self, utterance: Utterance, wizard: str | None, answers: int | None) -> None:
        self._speaking.say(utterance, wizard, answers)
        if utterance.prompt != self._holding_prompt:
            self._last_said = utterance
