"""A trained model behind the translator interface: from a recogniser's n-best list to finished sentences."""

import heapq
import math
import operator
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wozline.protocol.hypothesis import Transcript, Translation
from wozline.translation.learned.confidence import expected_quality
from wozline.translation.learned.decoder import FEATURES, Decoder
from wozline.translation.learned.model import Model
from wozline.translation.learned.questions import is_question
from wozline.translation.learned.reranker import RERANKER, Reranker
from wozline.translation.learned.search import LONGEST_INPUT
from wozline.translation.ngrams import UNKNOWN
from wozline.translation.text.categories import find_values
from wozline.translation.text.language import Language, rules
from wozline.translation.text.tokens import MARKS, PAUSES, STOPS, is_word, sentences, spoken

MOST_TRANSCRIPTS = 5
MODEL_SHARE = 0.5  # below one, so that a domain does not talk the recogniser out of what it clearly heard


class Draft(NamedTuple):
    """A translation of the pieces of an utterance, so far."""

    loss: float = 0.0  # against the best translation of the same words
    texts: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    sureness: float = 0.0  # confidence, times the number of words


class LearnedTranslator:
    def __init__(self, model: Model) -> None:
        manifest = model.manifest
        self.source, self.target = manifest.source, manifest.target
        self.name = f"{manifest.engine}:{manifest.source}-{manifest.target}:{manifest.digest}"
        self._engine = manifest.engine
        self.decoder = Decoder(model)
        self._reranker = Reranker(model.arrays) if manifest.reranker else None
        self._style, self._questions = manifest.style, model.arrays["questions"]

    def translate_text(self, text: str) -> str:
        return self.translate([Transcript(text=text, confidence=1.0)])[0].text

    def translate(self, sources: Sequence[Transcript], count: int = 1) -> list[Translation]:
        """Ranks each path by how sure the recogniser is of its words, and the model of their translation."""
        ranked: list[tuple[float, Translation]] = []
        for source in [source for source in sources if source.text.strip()][:MOST_TRANSCRIPTS]:
            confidences = {word.text.strip(MARKS + " ").lower(): word.confidence for word in source.words}
            heard = math.log(max(source.confidence, 1e-6))
            found = self._translations(source.text, confidences, count)
            quality = found[0][1].confidence
            fit = MODEL_SHARE * math.log((quality + 0.01) / (1.01 - quality))
            ranked += [(heard + fit - loss, translation) for loss, translation in found]
        distinct: dict[str, Translation] = {}
        ceiling = 1.0
        for _, translation in sorted(ranked, key=lambda entry: -entry[0]):
            ceiling = min(ceiling, translation.confidence)
            distinct.setdefault(translation.text, translation.model_copy(update={"confidence": ceiling}))
        return list(distinct.values())[:count] or [Translation(text="", confidence=0.0, engine=self.name)]

    def pieces(self, text: str) -> list[list[str]]:
        """The tokens of each sentence, with a stop where training had one, cut to fit the search."""
        language, found = rules(self.source), []
        words = text.split()
        if len(words) > 3 and all(word[0].isupper() for word in words if word[0].isalpha()):
            text = text.lower()  # capitals everywhere mark no names
        for tokens in sentences(self.decoder.reader.reworded(spoken(text, language))):
            if len(self._questions) and not set(tokens[-2:]) & set(STOPS) and any(map(is_word, tokens)):
                tokens = self._stopped(tokens, language)
            while len(tokens) > LONGEST_INPUT:
                cut = _best_cut(tokens, language)
                found.append(tokens[:cut])
                tokens = tokens[cut:]
            found.append(tokens)
        return found

    def _stopped(self, tokens: list[str], language: Language) -> list[str]:
        tokens = tokens[:-1] if tokens[-1] in PAUSES else tokens
        symbols = [self.decoder.reader.symbols.get(t.lower(), UNKNOWN) for t in tokens if is_word(t)]
        if not ("¿" in tokens or _opens_question(tokens, language) or is_question(self._questions, symbols)):
            return [*tokens, "."]
        opening = language.opening_marks.get("?")
        return [*([opening] if opening and opening not in tokens else []), *tokens, "?"]

    def _translations(
        self, text: str, confidences: Mapping[str, float], count: int
    ) -> list[tuple[float, Translation]]:
        pieces, drafts = self.pieces(text), [Draft()]
        for index, tokens in enumerate(pieces):
            ends = tokens[-1] in STOPS or index == len(pieces) - 1
            endings = self._drafts(tokens, confidences, count, ends)
            joined = (Draft(*map(operator.add, draft, ending)) for draft in drafts for ending in endings)
            drafts = heapq.nsmallest(count, joined)
        length = max(sum(map(len, pieces)), 1)
        return [
            (
                draft.loss,
                Translation(
                    text=self._style.join(draft.texts),
                    confidence=draft.sureness / length,
                    engine=self.name,
                    unknown=tuple(dict.fromkeys(draft.unknown)),
                ),
            )
            for draft in drafts
        ]

    def _drafts(
        self, tokens: list[str], confidences: Mapping[str, float], count: int, ends: bool
    ) -> list[Draft]:
        found, language = self.decoder.decode(tokens, confidences), rules(self.target)
        scores = found.features @ self.decoder.weights
        if self._reranker:
            weights = [self.decoder.model.manifest.reranker[name] for name in (*FEATURES, *RERANKER)]
            scores = np.hstack([found.features, self._reranker.features(found, tokens[-1] == "?")]) @ weights
        drafts: dict[str, Draft] = {}
        for at in np.argsort(-scores, kind="stable").tolist():
            written = [token for piece in found.paths[at] for token in piece.tokens] or tokens
            stop = (tokens[-1] if tokens[-1] in STOPS else ".") if ends else ""
            if ends and self._style.stopped and written[-1] != "!" and _opens_question(written, language):
                written, stop = [*written, "?"], "?"
            text = self._style.write(written, language, stop)
            unknown = tuple(word for piece in sorted(found.paths[at]) for word in piece.unknown)
            features = dict(zip(FEATURES, found.features[at].tolist(), strict=True))
            sureness = len(tokens) * expected_quality(self._engine, features, len(tokens), len(unknown))
            drafts.setdefault(text, Draft(scores.max() - scores[at], (text,), unknown, sureness))
            if len(drafts) == count:
                break
        return list(drafts.values())


def load(folder: Path) -> LearnedTranslator:
    translator = LearnedTranslator(Model.load(folder))
    translator.translate_text("a")  # so that no caller waits for the search to compile
    return translator


def _opens_question(tokens: Sequence[str], language: Language) -> bool:
    """Whether the last clause, short tags such as "please" aside, starts as questions do."""
    clauses = " ".join(token.lower() for token in tokens if token not in STOPS).split(" , ")
    while (
        len(clauses) > 1
        and clauses[-1].count(" ") < 2
        and not re.match(language.question_openers, clauses[-1])
    ):
        clauses.pop()
    return bool(re.match(language.question_openers, clauses[-1]))


def _best_cut(tokens: Sequence[str], language: Language) -> int:
    """After a pause if there is one, and not inside a value."""
    slots = find_values([token.lower() for token in tokens[: LONGEST_INPUT + 8]], language)
    places = range(LONGEST_INPUT // 3, min(LONGEST_INPUT, len(tokens) - 4))
    return max(
        places, key=lambda at: (tokens[at - 1] in PAUSES, not any(s.start <= at < s.end for s in slots), at)
    )
