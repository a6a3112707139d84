"""The corpus as it goes out. It has no field for who anyone is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wozline.audio.g711 import RATE
from wozline.corpus.files import CallFiles
from wozline.corpus.labels import Labels
from wozline.corpus.lexicon.pronouncing import split_variant
from wozline.corpus.markup import spoken_words
from wozline.corpus.sentences import Link
from wozline.corpus.splits import Split

# A study's other columns about its speakers may be precise enough to tell who they are.
TRAITS = ("gender", "age", "region")


@dataclass(frozen=True, slots=True)
class Translated:
    sentences: list[str]
    links: list[Link]
    layer: str

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True, slots=True)
class Utterance:
    """A turn. Times are seconds on its call's clock."""

    id: str  # starts with the speaker, as Kaldi wants
    number: int
    track: str
    speaker: str
    language: str
    start: float
    end: float
    mode: str
    markup: str
    sentences: list[str]
    acoustic: str
    layer: str
    labels: Labels | None  # only those of this very text
    translations: dict[str, Translated]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def words(self) -> list[str]:
        """What was said, noises included, as the lexicon spells it."""
        return [split_variant(word)[0] for word in spoken_words(self.acoustic)]

    @property
    def samples(self) -> int:
        return round(self.end * RATE) - round(self.start * RATE)

    @property
    def seconds(self) -> float:
        return self.samples / RATE

    @property
    def is_speech(self) -> bool:
        """A reply on the station's track is a synthetic voice, and an imported text has no audio."""
        return self.track == "caller" and self.samples > 0 and bool(self.acoustic)

    @property
    def label_columns(self) -> dict[str, str]:
        """Texts only, and empty where there are no labels, so that every split has the same types."""
        if self.labels is None:
            return dict.fromkeys(("call_type", "answer", "concepts", "labels_layer"), "")
        meaning = self.labels.meaning
        return {
            "call_type": meaning.type,
            "answer": meaning.answer or "",
            "concepts": json.dumps([one.model_dump() for one in meaning.concepts], ensure_ascii=False),
            "labels_layer": self.labels.layer,
        }

    def pairs(self, language: str) -> Iterator[tuple[str, str]]:
        """The sentences that translate each other."""
        if translated := self.translations.get(language):
            for source, target in translated.links:
                if source and target:
                    yield (
                        " ".join(self.sentences[n - 1] for n in source),
                        " ".join(translated.sentences[n - 1] for n in target),
                    )


@dataclass(frozen=True, slots=True)
class Dialog:
    """A call."""

    id: str
    speaker: str
    traits: dict[str, str]  # every one of TRAITS, empty where unknown
    split: Split
    language: str
    scenario: str
    utterances: list[Utterance]
    files: CallFiles

    @property
    def speech(self) -> list[Utterance]:
        return [utterance for utterance in self.utterances if utterance.is_speech]

    def facts(self, utterance: Utterance) -> dict[str, Any]:
        """The columns of every format that has room for any. A new annotation of turns belongs here."""
        return {
            "call": self.id,
            "turn": utterance.number,
            "speaker": utterance.speaker,
            **self.traits,
            "language": utterance.language,
            "scenario": self.scenario,
            "mode": utterance.mode,
            "written_text": utterance.text,
            "markup": utterance.markup,
            "layer": utterance.layer,
            **utterance.label_columns,
        }
