"""What a selection holds, counted in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, get_args

from wozline.corpus.exports.model import TRAITS, Dialog, Utterance
from wozline.corpus.markup import is_noise, spoken_words
from wozline.corpus.splits import Split

_BINS = 12
_WIDTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass
class _Part:
    counts: Counter[str] = field(default_factory=Counter)
    speakers: set[str] = field(default_factory=set)
    vocabulary: set[str] = field(default_factory=set)
    sentences: Counter[int] = field(default_factory=Counter)  # by a hash of their words


class Statistics:
    def __init__(self, dialogs: Iterable[Dialog]) -> None:
        self.calls: list[str] = []
        self._parts: dict[str, _Part] = {name: _Part() for name in (*get_args(Split), "all")}
        self._traits: dict[str, Counter[str]] = {trait: Counter() for trait in TRAITS}
        self._layers: dict[str, Counter[str]] = defaultdict(Counter)
        self._lengths: dict[str, Counter[int]] = defaultdict(Counter)
        for dialog in dialogs:
            self._add(dialog)

    def figures(self) -> dict[str, Any]:
        """As plain data. It holds no word of the corpus, since the study keeps it after an erasure."""
        parts = {name: part for name, part in self._parts.items() if part.speakers}
        train = self._parts["train"].sentences
        return {
            "splits": {
                name: {
                    "speakers": len(part.speakers),
                    "hours": round(part.counts["milliseconds"] / 3_600_000, 3),
                    **{unit: part.counts[unit] for unit in ("dialogs", "turns", "sentences", "words")},
                    "vocabulary": len(part.vocabulary),
                }
                for name, part in parts.items()
            },
            "overlap": {
                name: {
                    "sentences": part.sentences.total(),
                    "in_train": sum(count for sentence, count in part.sentences.items() if sentence in train),
                    "speakers_in_train": len(part.speakers & self._parts["train"].speakers),
                }
                for name, part in parts.items()
                if name in ("dev", "test")
            },
            "speakers": {trait: dict(sorted(seen.items())) for trait, seen in self._traits.items() if seen},
            "layers": {text: dict(layers) for text, layers in sorted(self._layers.items())},
            "histograms": {name: _histogram(lengths) for name, lengths in self._lengths.items()},
        }

    def _add(self, dialog: Dialog) -> None:
        self.calls.append(dialog.id)
        if dialog.speaker not in self._parts["all"].speakers:
            for trait, value in dialog.traits.items():
                self._traits[trait].update([value] if value else [])
        parts = self._parts[dialog.split], self._parts["all"]
        for part in parts:
            part.speakers.add(dialog.speaker)
            part.counts["dialogs"] += 1
        self._lengths["Words per dialog"][sum(self._add_turn(turn, parts) for turn in dialog.utterances)] += 1
        self._lengths["Turns per dialog"][len(dialog.utterances)] += 1

    def _add_turn(self, turn: Utterance, parts: tuple[_Part, _Part]) -> int:
        words = [word for word in turn.words if not is_noise(word)]
        milliseconds = round(turn.seconds * 1000) if turn.is_speech else 0
        for part in parts:
            part.counts.update(
                turns=1, sentences=len(turn.sentences), words=len(words), milliseconds=milliseconds
            )
            part.vocabulary.update(words)
        parts[0].sentences.update(hash(tuple(spoken_words(one))) for one in turn.sentences)
        self._layers[f"Transcripts ({turn.language})"][turn.layer] += 1
        for language, translated in turn.translations.items():
            self._layers[f"Translations ({language})"][translated.layer] += 1
        if turn.labels:
            self._layers["Call types and concepts"][turn.labels.layer] += 1
        self._lengths["Words per turn"][len(words)] += 1
        if turn.is_speech:
            self._lengths["Seconds per turn"][int(turn.seconds)] += 1
        return len(words)


def _histogram(lengths: Counter[int]) -> list[dict[str, int]]:
    width = next((width for width in _WIDTHS if max(lengths) < width * _BINS), _WIDTHS[-1])
    bins = Counter[int]()
    for length, count in lengths.items():
        bins[length // width] += count
    return [
        {"from": n * width, "below": (n + 1) * width, "count": bins[n]}
        for n in range(min(bins), max(bins) + 1)
    ]
