"""Do written scenarios put words in speakers' mouths? Variety and overlap, by condition."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.markup import plain_text
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.texts import best_of, texts_by_turn
from wozline.study.tasks import READ
from wozline.translation.text import analyse

_RESAMPLES = 2000
_LEAST_SPEAKERS = 5  # for an interval


@dataclass(frozen=True)
class Said:
    """A caller's turn, and the written form of their scenario, whether they were shown it or not."""

    condition: str
    speaker: str
    written: str
    text: str
    checked: bool


def said_in(session: Session) -> Iterator[Said]:
    query = (
        select(Turn.id, Turn.language, Scenario.condition, Scenario.speaker_id, Scenario.text)
        .join(Turn.call)
        .join(Scenario, Scenario.id == Call.scenario)
        .where(~Call.synthetic, ~Call.pilot, Turn.track == "caller", Scenario.condition != READ)
        .order_by(Call.started_at, Turn.id)
    )
    for rows in session.execute(query.execution_options(yield_per=500)).partitions():
        texts = texts_by_turn(session, Turn.id.in_([row.id for row in rows]))
        for turn, language, condition, speaker, written in rows:
            if text := best_of(texts[turn]).get(language):
                yield Said(condition, speaker, written, plain_text(text), text.layer != "machine")


class _Wording:
    """Numbers, dates, hours and names are left out, since every condition hands them over."""

    def __init__(self, text: str, language: str) -> None:
        tokens = [token if token[0].isalpha() else "" for token in analyse(text, language).tokens]
        self.words = [token for token in tokens if token]
        self.pairs = [pair for pair in pairwise(tokens) if all(pair)]


class _Tally:
    def __init__(self) -> None:
        self.turns = self.checked = 0
        self.words: Counter[str] = Counter()
        # For each speaker: words taken from the scenario, all words, and the same of word pairs.
        self.speakers: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])

    def add(self, said: Said, spoken: _Wording, written: _Wording) -> None:
        self.turns += 1
        self.checked += said.checked
        self.words.update(spoken.words)
        counts = self.speakers[said.speaker]
        counts[0] += sum(word in written.words for word in spoken.words)
        counts[1] += len(spoken.words)
        counts[2] += sum(pair in written.pairs for pair in spoken.pairs)
        counts[3] += len(spoken.pairs)


def compare_conditions(turns: Iterable[Said], language: str) -> dict[str, Any]:
    """Overlaps are in percent. Those of the visual condition show how much is shared by chance."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    written: dict[str, _Wording] = {}
    for said in turns:
        if said.written not in written:
            written[said.written] = _Wording(said.written, language)
        if (spoken := _Wording(said.text, language)).words:
            tallies[said.condition].add(said, spoken, written[said.written])
    sample = min((tally.words.total() for tally in tallies.values()), default=0)
    chance = np.random.default_rng(0)
    conditions = {}
    for condition, tally in sorted(tallies.items()):
        counts = np.array(list(tally.speakers.values()))
        conditions[condition] = {
            "speakers": len(tally.speakers),
            "turns": tally.turns,
            "checked_turns": tally.checked,
            "words": tally.words.total(),
            "different_words": len(tally.words),
            "variety": round(expected_different(tally.words, sample), 1),
            "word_overlap": _share(counts[:, :2], chance),
            "pair_overlap": _share(counts[:, 2:], chance),
        }
    return {"sample_words": sample, "conditions": conditions}


def expected_different(words: Counter[str], sample: int) -> float:
    """How many different words a random sample holds. A plain ratio would favour the smaller condition."""
    total = words.total()
    seen = np.arange(max(words.values()))
    # The chance of missing all the uses of a word that has one use, two uses, and so on.
    missed = np.cumprod(np.maximum(total - sample - seen, 0) / (total - seen))
    return float(sum(1 - missed[uses - 1] for uses in words.values()))


def _share(counts: np.ndarray, chance: np.random.Generator) -> dict[str, Any]:
    """With a 95 % interval. Speakers are resampled, since one speaker's turns are not independent."""

    def percent(rows: np.ndarray) -> float:
        part, whole = rows.sum(axis=0)
        return round(float(100 * part / max(whole, 1)), 1)

    if len(counts) < _LEAST_SPEAKERS:
        return {"percent": percent(counts), "interval": None}
    resampled = [percent(chance.choice(counts, len(counts))) for _ in range(_RESAMPLES)]
    return {"percent": percent(counts), "interval": np.percentile(resampled, (2.5, 97.5)).round(1).tolist()}
