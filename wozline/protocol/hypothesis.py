"""What the server makes of a turn. These travel to the client, its journal and the console."""

from typing import Self

from pydantic import BaseModel, ConfigDict

OTHER = "other"  # the call type of what fits no other


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Word(Record):
    text: str
    confidence: float
    start: float | None = None  # seconds from the start of the turn
    end: float | None = None

    def shifted(self, seconds: float) -> Self:
        times = {"start": self.start, "end": self.end}
        return self.model_copy(
            update={k: round(at + seconds, 3) for k, at in times.items() if at is not None}
        )


class Transcript(Record):
    text: str
    confidence: float  # 0 to 1
    words: tuple[Word, ...] = ()


class Translation(Record):
    text: str
    confidence: float  # 0 to 1, comparable between engines
    engine: str  # names the model too
    unknown: tuple[str, ...] = ()  # source words that the model did not know


class Concept(Record):
    name: str
    value: int | float | str | None  # None where the words give no value of the concept's kind
    text: str
    start: int  # characters from the start of the turn's text
    end: int
    replaced: bool = False  # the caller puts it aside, as the third in "the tenth instead of the third"


class Meaning(Record):
    """A short answer, and a turn whose confidence is too low, have the type `other`."""

    type: str
    confidence: float  # 0 to 1: how often the best guess is right, even where it was rejected
    concepts: tuple[Concept, ...] = ()
    answer: str | None = None


class Hypothesis(Record):
    """Every list has its best member first. Non-speech has no transcript."""

    model: str
    transcripts: tuple[Transcript, ...] = ()
    translations: dict[str, tuple[Translation, ...]] = {}
    meaning: Meaning | None = None  # none in a study with no model of understanding

    @property
    def text(self) -> str:
        return self.transcripts[0].text if self.transcripts else ""

    @property
    def confidence(self) -> float:
        return self.transcripts[0].confidence if self.transcripts else 0.0

    def shifted(self, seconds: float) -> Self:
        """With every word that much later."""
        transcripts = tuple(
            one.model_copy(update={"words": tuple(word.shifted(seconds) for word in one.words)})
            for one in self.transcripts
        )
        return self.model_copy(update={"transcripts": transcripts})
