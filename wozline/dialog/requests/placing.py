"""Which of a turn's values goes to which slot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from wozline.dialog.requests.calendar import is_date, is_same, next_day
from wozline.dialog.requests.forms import Forms, Value
from wozline.dialog.requests.reading import NO, Mention, Reader, Said, find

GUESSED = 0.0  # the confidence of what was not said in so many words
_BARE_WORDS = 2  # besides a value, in a plain answer
_CORRECTION_WORDS = 5

Placed = tuple[str, Mention]


@dataclass(frozen=True)
class Placing:
    forms: Forms
    reader: Reader
    today: date
    said: Said
    slots: Sequence[str]  # those that may be filled
    held: Mapping[str, Value]
    asked: str | None

    def placed(self) -> Iterator[Placed]:
        families: dict[tuple[str, ...], list[Mention]] = {}
        for mention in self._bare_answer() or self._with_length_of_stay():
            if taken := self._taker(mention):
                same = families.setdefault(self.forms.family(taken[0], self.slots), [])
                same += [taken[1]] if all(taken[1].value != other.value for other in same) else []
        for family, mentions in families.items():
            yield from self._shared_out(family, mentions)

    def bare_corrections(self) -> Iterator[tuple[str, Value | None]]:
        """Guesses for a short correction in which the model found no value."""
        said, slots = self.said, {name: self.forms.slots[name] for name in self.slots}
        if said.other_words > _CORRECTION_WORDS or any(
            one.value and one.concept == slot.concept for one in said.mentions for slot in slots.values()
        ):
            return
        numeric = [name for name, slot in slots.items() if slot.kind != "choice"]
        cued = [name for name in numeric if find(slots[name].after, said.text)] or numeric
        for name in (*(cued if len(cued) == 1 else ()), *(name for name in slots if name not in numeric)):
            yield name, self.reader.as_value(said.text, slots[name], self.today)

    def _bare_answer(self) -> list[Mention]:
        """A lone "three" answers the question, whatever the model took it for."""
        said, slot = self.said, self.forms.slots.get(self.asked or "")
        if not slot or any(one.concept == slot.concept and one.value is not None for one in said.mentions):
            return []
        if said.mentions and (said.answer == NO or any(is_date(one.value) for one in said.mentions)):
            return []
        value = self.reader.as_value(said.text, slot, self.today)
        plain = said.other_words <= _BARE_WORDS and slot.kind != "choice"
        # In a longer turn, the word for one is most likely an article.
        if value is None or (value in (1, "01:00", "XX-01") and not plain):
            return []
        return [Mention(str(slot.concept), value, 0, len(said.text), said.weakest if plain else GUESSED)]

    def _with_length_of_stay(self) -> list[Mention]:
        mentions, slots = list(self.said.mentions), [self.forms.slots[name] for name in self.slots]
        dates = [one for one in mentions if is_date(one.value)]
        length = next((slot for slot in slots if slot.until), None)
        if length and len(dates) == 2 and sum(slot.kind == "date" for slot in slots) == 1:
            start, end = dates
            if any(start.end <= cue.start() <= end.start for cue in find(length.until, self.said.text)):
                first = next_day(start.value, self.today)
                days = (next_day(end.value, first) - first).days
                mentions[mentions.index(end)] = replace(end, concept=str(length.concept), value=days)
        return mentions

    def _taker(self, mention: Mention) -> Placed | None:
        names = sorted(self.slots, key=lambda name: name != self.asked)
        takers = {name: slot for name in names if (slot := self.forms.slots[name]).concept == mention.concept}
        words = self.said.text[mention.start : mention.end]
        for name, slot in takers.items():
            if mention.value in slot.choices or (not slot.choices and slot.can_hold(mention.value or "")):
                return name, mention
        for name, slot in takers.items():
            if (value := self.reader.as_value(words, slot, self.today)) is not None and slot.can_hold(value):
                return name, replace(mention, value=value, confidence=GUESSED)
        # Unknown words may be a known thing misheard, so only clear or repeated ones are taken as they are.
        for name, slot in takers.items():
            if (
                slot.other
                and name not in self.held
                and (name == self.asked or mention.confidence >= self.forms.sure)
            ):
                return name, replace(mention, value=mention.value or words, confidence=GUESSED)
        return None

    def _shared_out(self, family: Sequence[str], mentions: list[Mention]) -> list[Placed]:
        old, new, held = family[0], family[-1], self.held
        choices = self.forms.slots[old].choices
        mentions = [one for one in mentions if one.value in choices] or mentions
        if len(mentions) > 1 and all(name in held for name in family):
            # In "not the third, the tenth" the caller names what they take back.
            mentions = [one for one in mentions if not is_same(one.value, held[new])] or mentions
        if old == new:
            mentions = [one for one in mentions if not one.replaced] or mentions
            return [(old, mentions[0 if choices and old not in held else -1])]
        first, last = mentions[0], mentions[-1]
        if first is not last:
            swapped = self._leaning(first, family) > self._leaning(last, family)
            return [(old, last), (new, first)] if swapped else [(old, first), (new, last)]
        if self.asked in family:
            return [(str(self.asked), last)]
        if any(is_same(last.value, held.get(name)) for name in family):
            return []
        leaning = self._leaning(last, family)
        return [(new if leaning > 0 or (not leaning and old in held) else old, last)]

    def _leaning(self, mention: Mention, family: Sequence[str]) -> int:
        """1 where the nearest cue before it is the new value's, -1 for the old one's, else 0."""
        earlier = (one for one in self.said.mentions if one.concept == mention.concept)
        since = max((one.end for one in earlier if one.end <= mention.start), default=0)
        cues = [
            (match.end(), len(match[0]), side)
            for name, side in ((family[0], -1), (family[-1], 1))
            for match in find(self.forms.slots[name].after, self.said.text)
            if since <= match.start() <= mention.start
        ]
        return -1 if mention.replaced else max(cues, default=(0, 0, 0))[2]
