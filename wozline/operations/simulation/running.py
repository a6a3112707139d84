"""Simulating many calls of one study."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from wozline.config.study import Study
from wozline.dialog.repertoire import load_repertoire
from wozline.operations.simulation.persona import Persona
from wozline.operations.simulation.report import Outcome
from wozline.operations.simulation.wording import FILE, load_callers, require_wordings
from wozline.protocol.hypothesis import Hypothesis, Transcript
from wozline.study.scenarios import generate
from wozline.study.tasks import Reading, load_task_model


class Simulation:
    def __init__(self, study: Study, calls: int, seed: int, wording: Path | None = None) -> None:
        self._study, self._seed = study, seed
        self.repertoire = load_repertoire(study.folder)
        script = self.repertoire.script
        model = load_task_model(study.folder).model_copy(update={"reading": Reading()})
        wording = wording or study.folder / FILE
        self.callers = load_callers(wording, model, script)
        require_wordings(self.callers, model, wording.name)
        self.personas = [
            Persona(scenario, self.callers, script, f"{seed} {number}")
            for number, scenario in enumerate(generate(model, calls, seed))
        ]

    def in_writing(self, on_call: Callable[[Outcome], None]) -> list[Outcome]:
        """Every word is heard right. It needs no station, and stores nothing."""
        from wozline.operations.simulation.rehearsal import Rehearsal
        from wozline.understanding.first_use import existing_model, study_model
        from wozline.understanding.material import Material
        from wozline.understanding.understander import load

        study, today = self._study, datetime.now().astimezone().date()
        model = existing_model(Material(study.folder, study.language), study.data)
        understander = load(model or study_model(study.folder, study.language))

        def hear(text: str) -> Hypothesis:
            heard = (Transcript(text=text, confidence=1),)
            return Hypothesis(model="text", transcripts=heard, meaning=understander.understand(heard))

        outcomes = []
        for persona in self.personas:
            outcomes.append(Rehearsal(self.repertoire, study.calls, today, persona, hear).run())
            on_call(outcomes[-1])
        return outcomes

    async def by_phone(
        self, noise: float | None, at_once: int, on_call: Callable[[Outcome], None]
    ) -> list[Outcome]:
        from wozline.corpus.store import Corpus
        from wozline.operations.calling import phone_to
        from wozline.operations.simulation.phoning import Phoning
        from wozline.operations.simulation.speech import NoisyVoice
        from wozline.operations.voicing import Voice

        study, lines = self._study, asyncio.Semaphore(at_once)
        voice = NoisyVoice(Voice(self.callers.festival, study.language, study.voices, study.folder), noise)
        voice.speak(self.callers.replies.yes[0])  # so that a missing voice is found before any call
        corpus = Corpus(study)

        async def place(number: int, persona: Persona) -> Outcome:
            async with lines:
                phoning = Phoning(corpus, self.repertoire.script, voice, persona, abs(self._seed) + number)
                on_call(outcome := await phoning.run(phone))
                return outcome

        async with phone_to(study.sip.uri) as phone:
            calls = [asyncio.create_task(place(*numbered)) for numbered in enumerate(self.personas)]
            try:
                return await asyncio.gather(*calls)
            finally:
                for call in calls:
                    call.cancel()
                await asyncio.wait(calls)  # Each hangs up.
