"""A conversation with the automaton in writing, with each turn's meaning given by the test."""

import re

from tests.dialog.test_machine import SCRIPT, TODAY, consent
from wozline.config.lines import CallSettings
from wozline.dialog import events
from wozline.dialog.machine import Dialog
from wozline.dialog.repertoire import Repertoire
from wozline.operations.starters import STARTERS
from wozline.prompts.catalogue import load_catalogue
from wozline.protocol.hypothesis import Concept, Meaning

TEXTS = Repertoire(load_catalogue(STARTERS / "prompts" / "hotel"), SCRIPT, {})
ANSWERS = ("yes", "no", "repeat", "done", "inform")


def heard(turn, marked, label, confidence=0.95, at=0):
    """A concept is marked as in `il [date=05-03 tre maggio]`."""
    text, concepts = "", []
    for plain, name, value, words in re.findall(r"([^\[]*)(?:\[(\w+)=(\S*) (.*?)\])?", marked):
        text += plain
        if name:
            value = int(value) if value.isdecimal() else value or None
            concepts.append(
                Concept(name=name, value=value, text=words, start=len(text), end=len(text + words))
            )
            text += words
    kind = {"type": "other", "answer": label} if label in ANSWERS else {"type": label}
    meaning = Meaning(confidence=confidence, concepts=concepts, **kind) if label else None
    return events.Recognised(turn, text, confidence, meaning, at=at)


class Talk:
    """Each step gives all that the station says until it waits again."""

    def __init__(self, script=SCRIPT):
        self.dialog = Dialog(script, CallSettings(max_seconds=14400), TODAY)
        self.at, self.turn, self.standings, self.prompts = 2, 0, [], []
        self.dialog.handle(events.Answered(at=0))
        consent(self.dialog)
        self.dialog.handle(events.PromptFinished(at=2))

    @property
    def values(self):
        return self.standings[-1].values

    def tell(self, event, *fields):
        return self.follow(self.dialog.handle(event(*fields, at=self.at)))

    def follow(self, actions):
        said = []
        while actions:
            self.standings += [action.standing for action in actions if isinstance(action, events.Note)]
            plays = [action for action in actions if isinstance(action, events.Play)]
            self.prompts += [play.prompt for play in plays]
            said += map(TEXTS.text, plays)
            actions = self.dialog.handle(events.PromptFinished(at=self.at))
        return " ".join(said)

    def speak(self):
        self.turn += 1
        self.tell(events.SpeechStarted)
        self.tell(events.SpeechEnded, self.turn)

    def recognise(self, turn, marked, label, confidence=0.95):
        return self.follow(self.dialog.handle(heard(turn, marked, label, confidence, self.at)))

    def say(self, marked, label="inform", confidence=0.95):
        self.speak()
        return self.recognise(self.turn, marked, label, confidence)

    def press(self, keys):
        return "".join(self.tell(events.Pressed, key) for key in keys)

    def wait(self, seconds=7):
        self.at += seconds
        return self.tell(events.Tick)
