"""Calls written as the client writes them, a journal and two tracks, and replayed into the database."""

from tests.rig.collection import tone
from wozline.audio.files import wav_bytes
from wozline.corpus.files import TRACKS, new_call_id
from wozline.corpus.replay import replay
from wozline.corpus.tables.base import now
from wozline.protocol import entries
from wozline.protocol.hypothesis import Concept, Hypothesis, Meaning, Transcript, Translation

TURN_SECONDS = 3


def meaning(type, *concepts, answer=None):
    named = [Concept(name=name, value=None, text="", start=0, end=0) for name in concepts]
    return Meaning(type=type, confidence=0.9, concepts=named, answer=answer)


class Journal:
    """Each method adds to it and returns it. It starts with consent given and the request prompt played."""

    def __init__(self, speaker=None, scenario=None, *, wizard=None, started_at=None, synthetic=False):
        self.at, self.turns, self.wizard, self._waiting = 0.0, 0, wizard, None
        self.started_at, self.entries = started_at or now(), []
        opened = {"line": "sip", "language": "it", "staffed": bool(wizard), "synthetic": synthetic}
        self.add(entries.Opened, started_at=self.started_at, **opened)
        self.add(entries.Consented, wording="Premere uno.")
        self.add(entries.Identified, speaker=speaker, scenario=scenario)
        self.plays("request", after=0, automaton=True)

    def add(self, kind, **fields):
        self.entries.append(kind(at=self.at, **fields))
        return self

    def says(self, text=None, english=None, meaning=None):
        """Without a text, the turn is not recognised."""
        self.turns = self._waiting = self.turns + 1
        start, self.at = self.at, self.at + TURN_SECONDS
        mode = "assisted" if self.wizard else "auto"
        self.add(entries.TurnEnded, turn=self.turns, start=start, end=self.at, mode=mode)
        if text is None:
            return self
        translations = {"en": [Translation(text=english, confidence=0.8, engine="test")]} if english else {}
        transcripts = [Transcript(text=text, confidence=0.9)]
        heard = Hypothesis(model="test", transcripts=transcripts, translations=translations, meaning=meaning)
        return self.add(entries.Heard, turn=self.turns, hypothesis=heard)

    def plays(self, prompt, after=1.0, suggested=None, automaton=False):
        self.at += after
        wizard, answers, self._waiting = None if automaton else self.wizard, self._waiting, None
        facts = {"text": prompt, "seconds": 1, "digest": prompt, "wizard": wizard, "answers": answers}
        self.add(entries.PromptStarted, prompt=prompt, **facts)
        if suggested:
            action = "suggestion-taken" if suggested == prompt else "suggestion-passed"
            self.add(entries.WizardActed, wizard=wizard, action=action, prompt=suggested)
        self.at += 1
        return self

    def finishes(self, **scores):
        self.add(entries.Finished)
        for question, score in scores.items():
            self.add(entries.Scored, question=question, score=score)
        return self

    def store(self, corpus, level=8000, missing=0, ending="dialog"):
        """Returns the call's id."""
        self.add(entries.Closed, ending=ending, missing=missing)
        files = corpus.files(new_call_id(self.started_at))
        files.folder.mkdir(parents=True)
        recording = wav_bytes(tone(1, level=level) * round(self.at + 1))
        for track in TRACKS:
            files.track(track).write_bytes(recording)
        files.journal.write_text("".join(f"{entry.model_dump_json()}\n" for entry in self.entries), "utf-8")
        replay(corpus, files.call)
        return files.call
