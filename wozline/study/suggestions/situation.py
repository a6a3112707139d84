"""Where a call stands, as far as it bears on the next prompt."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from wozline.dialog.script import Script
from wozline.protocol.entries import Entry, PromptStarted, TurnEnded
from wozline.protocol.hypothesis import OTHER, Meaning

# What the caller has said since the last prompt. A short answer, such as "yes", stands for itself.
NOTHING, UNHEARD, WORDS, REQUEST = "<nothing>", "<unheard>", "<words>", "<request>"

_INFORM = "inform"  # an answer that only gives values
_REMEMBERED_TURNS = 8

Meanings = Mapping[int, Meaning | None]  # of the turns that have been recognised


@dataclass(frozen=True)
class Situation:
    last: str | None = None  # prompt
    said: str = NOTHING
    turns: tuple[int, ...] = ()  # since that prompt
    type: str = OTHER  # the latest that the caller gave
    # All three since the request began. Concepts' values may be personal, and are never learned.
    concepts: frozenset[str] = frozenset()
    played: frozenset[str | None] = frozenset()
    request: tuple[tuple[str | None, int], ...] = ()  # its latest turns, each after its prompt

    def after(self, entry: Entry, meanings: Meanings, script: Script) -> Self:
        if isinstance(entry, PromptStarted) and entry.prompt != script.trouble.slow:
            played = self.played | {entry.prompt}
            return replace(self, last=entry.prompt, said=NOTHING, turns=(), played=played)
        if isinstance(entry, TurnEnded):
            spoken = replace(self, turns=(*self.turns, entry.turn))
            return spoken._hear(meanings[entry.turn], script) if entry.turn in meanings else spoken._blind()
        return self

    def likenesses(self) -> list[Hashable]:
        """What it may share with other situations, from the loosest likeness to the closest."""
        if self.said == UNHEARD:
            return [("spoke after", self.last)]
        # A new request says more than the prompt before it, and anything else says less.
        loose = ("type", self.type) if self.said == REQUEST else ("after", self.last, self.said)
        return [
            loose,
            ("after", self.last, self.said, self.type),
            *([("concepts", self.type, self.concepts)] if self.said in (WORDS, REQUEST) else []),
            ("after", self.last, self.said, self.type, self.concepts),
        ]

    def lessons(self) -> set[Hashable]:
        """A choice also tells what to suggest while the recogniser is late."""
        unheard = replace(self, said=UNHEARD).likenesses() if self.turns else []
        return {*self.likenesses(), *unheard}

    def _blind(self) -> Self:
        return replace(self, said=UNHEARD) if self.said == NOTHING else self

    def _hear(self, meaning: Meaning | None, script: Script) -> Self:
        # A cough does not undo the request before it.
        said = WORDS if self.said in (NOTHING, UNHEARD) else self.said
        if meaning is None:
            return replace(self, said=said)
        known = self
        if meaning.type != OTHER:
            invited = any(state.prompt == self.last and state.speech for state in script.states.values())
            if meaning.type != self.type or (invited and said != REQUEST):
                known = replace(self, type=meaning.type, concepts=frozenset(), played=frozenset(), request=())
            said = REQUEST
        return replace(
            known,
            said=said if meaning.answer in (None, _INFORM) else meaning.answer,
            concepts=known.concepts | {concept.name for concept in meaning.concepts},
            request=(*known.request, (self.last, self.turns[-1]))[-_REMEMBERED_TURNS:],
        )
