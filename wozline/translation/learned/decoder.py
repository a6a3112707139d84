"""Translates one sentence: finds the phrases that fit its lattice, and searches for the best paths."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wozline.translation.learned.aligned import BASE
from wozline.translation.learned.alignment import contains, ranges
from wozline.translation.learned.lattice import SKIP, Edge, Reader
from wozline.translation.learned.model import Model
from wozline.translation.learned.search import JUMP_BACK, OPTION, SEARCH_FEATURES, Limits, search
from wozline.translation.ngrams import UNKNOWN, Array
from wozline.translation.text.categories import CATEGORIES, HOUR, NUMBER, ORDINAL, render
from wozline.translation.text.language import rules
from wozline.translation.text.tokens import STOPS, is_word

PHRASE_FEATURES = (
    "direct",
    "inverse",
    "lexical",
    "inverse_lexical",
    "rarity",
    "entry",
    "dropped",
    "invented",
    "negation",
    "words",
    "phrases",
)
OPTION_FEATURES = (*PHRASE_FEATURES, "mood", "reading")
FEATURES = (*SEARCH_FEATURES, *OPTION_FEATURES)
BEAM, MARGIN = 40, 12.0
COPIED = -30.0  # the score of passing a word through, which is the last resort
ADDED_COMMA = -1.0
PLAIN_FORMS = {NUMBER: "digits", ORDINAL: "digits", HOUR: "clock"}
UNSEEN_ORIENTATIONS = np.log([0.85, 0.05, 0.05, 0.05])


class Match(NamedTuple):
    """A path through the lattice that spells a source phrase."""

    start: int
    end: int
    key: int
    power: int
    score: float
    edges: tuple[Edge, ...]  # one for each word of the phrase
    skipped: tuple[Edge, ...] = ()


class Piece(NamedTuple):
    """What one option contributes to a translation."""

    start: int
    read: list[int]
    symbols: list[int]
    tokens: list[str]
    unknown: list[str]


class Candidates(NamedTuple):
    """The translations of one sentence, best first."""

    paths: list[list[Piece]]
    features: Array


class Decoder:
    def __init__(self, model: Model) -> None:
        self.model = model
        manifest = model.manifest
        self.reader = Reader(
            model.source_words, model.readings, rules(manifest.source), rules(manifest.target)
        )
        self.weights = np.array([manifest.weights.get(name, 0.0) for name in FEATURES])
        target = model.arrays["target"]
        texts = [
            np.arange(JUMP_BACK + 1),
            model.arrays["bilanguage"],
            target,
            model.arrays["classes"][target],
        ]
        self._symbols = np.concatenate(texts).astype(np.int32)
        self._offsets = np.cumsum([len(text) for text in texts[:-1]])
        self._forms = model.readings.mirrored_forms()

    def decode(self, tokens: Sequence[str], confidences: Mapping[str, float]) -> Candidates:
        edges = self.reader.read(tokens, confidences)
        matches, rows, features = self._options(tokens, edges)
        phrases, known = self.model.phrases, rows >= 0
        options = np.zeros(len(rows), OPTION)
        options["start"], options["end"] = np.array([match[:2] for match in matches]).T
        options["score"] = features @ self.weights[len(SEARCH_FEATURES) :]
        written = phrases.spans[rows, 2:]
        spelled = np.stack([phrases.operations[rows], written, written], 1) + self._offsets[:, None]
        copied = np.array([UNKNOWN, UNKNOWN + 1]) * features[:, PHRASE_FEATURES.index("words"), None, None]
        options["ranges"] = np.where(known[:, None, None], spelled, copied)
        options["orientations"] = np.where(
            known[:, None, None], phrases.orientations[rows], UNSEEN_ORIENTATIONS
        )
        if self.model.manifest.engine == "loglinear":  # the transducer's bilanguage has no jumps
            options["inside"] = phrases.inside[rows] & known[:, None]

        order = np.lexsort((-options["score"], options["end"], options["start"]))
        limits = Limits(BEAM, MARGIN, self.model.manifest.reach, tokens[-1] in STOPS)
        paths, found = search(
            options[order], len(tokens), self._symbols, self.model.scorer, self.weights, limits
        )
        paths = np.append(order, -1)[paths]
        summed = np.vstack([features, np.zeros(len(OPTION_FEATURES))])[paths].sum(1)
        pieces = {at: self._piece(tokens, matches[at], rows[at]) for at in set(paths[paths >= 0].tolist())}
        chosen = [[pieces[at] for at in path if at >= 0] for path in paths.tolist()]
        return Candidates(chosen, np.hstack([found, summed]))

    def _options(self, tokens: Sequence[str], edges: list[list[Edge]]) -> tuple[list[Match], Array, Array]:
        """For each option: its match, its row of the phrase table or -1, and its features."""
        punctuated = "," in tokens
        phrases, matches = self.model.phrases, self._matches(edges, punctuated)
        keys = np.array([match.key for match in matches], np.uint64)
        first = np.searchsorted(phrases.keys, keys)
        counts = np.searchsorted(phrases.keys, keys, "right") - first
        rows = ranges(first, counts)
        readings = np.repeat([match.score for match in matches], counts)
        moods = phrases.moods[rows, int(tokens[-1] == "?")]
        features = np.column_stack([phrases.features[rows], moods, readings])
        found = [matches[at] for at in np.repeat(np.arange(len(matches)), counts).tolist()]

        translated = {
            m.edges[0] for m, n in zip(matches, counts.tolist(), strict=True) if n and len(m.edges) == 1
        }
        rest = [edge for leaving in edges for edge in leaving if edge not in translated]
        rest = [edge for edge in rest if edge.symbol == SKIP or not edge.guessed]
        extra = np.zeros((len(rest), len(OPTION_FEATURES)))
        extra[:, OPTION_FEATURES.index("words")] = [edge.symbol != SKIP for edge in rest]
        extra[:, OPTION_FEATURES.index("phrases")] = 1
        extra[:, -1] = [edge.score + self._copy_score(edge) for edge in rest]
        found += [Match(edge.start, edge.end, 0, 0, 0.0, (edge,)) for edge in rest]
        return found, np.append(rows, [-1] * len(rest)).astype(np.int64), np.vstack([features, extra])

    @staticmethod
    def _copy_score(edge: Edge) -> float:
        return -3.0 if edge.symbol == SKIP else COPIED / 4 if edge.slot else COPIED

    def _matches(self, edges: list[list[Edge]], punctuated: bool) -> list[Match]:
        """Commas are a matter of taste, and speech has none, so a phrase may have more or fewer of them."""
        comma = self.reader.symbols.get(",")
        frontier, found = [Match(at, at, 0, 1, 0.0, ()) for at in range(len(edges))], []
        while frontier:
            grown = []
            for match in frontier:
                steps = list(edges[match.end]) if match.end < len(edges) else []
                if comma and (
                    match.edges[-1].symbol != comma if match.edges else match.start and not punctuated
                ):
                    steps.append(Edge(match.end, match.end, comma, ADDED_COMMA * punctuated))
                for edge in steps:
                    if edge.symbol > UNKNOWN:
                        grown.append(_extended(match, edge))
                    elif edge.symbol == SKIP and match.edges and edge.end < len(edges):
                        past = match._replace(score=match.score + edge.score, skipped=(*match.skipped, edge))
                        grown += [
                            _extended(past, after) for after in edges[edge.end] if after.symbol > UNKNOWN
                        ]
            begun = contains(self.model.phrases.prefixes, np.array([m.key for m in grown], np.uint64))
            frontier = [match for match, begins in zip(grown, begun.tolist(), strict=True) if begins]
            found += [m for m in frontier if (m.edges[-1].start if punctuated else m.start) < m.end]
        return found

    def _piece(self, tokens: Sequence[str], match: Match, row: int) -> Piece:
        unknown = [tokens[edge.start] for edge in match.edges + match.skipped if edge.guessed]
        language = self.model.manifest.target
        if row < 0:
            edge, token = match.edges[0], tokens[match.start]
            if edge.symbol == SKIP:
                return Piece(match.start, [], [], [], unknown)
            if slot := edge.slot:
                token = render(slot.category, slot.value, PLAIN_FORMS.get(slot.category, "words"), language)
            elif is_word(token) and not token[0].isdigit():
                unknown.append(token)
            return Piece(match.start, [edge.symbol], [UNKNOWN], token.split(), unknown)
        first, _, start, end = self.model.phrases.spans[row].tolist()
        symbols, written = self.model.arrays["target"][start:end].tolist(), []
        for symbol, origin in zip(symbols, self.model.arrays["origins"][start:end].tolist(), strict=True):
            word = self.model.target_words[symbol]
            category, _, form = word.partition(":")
            if category in CATEGORIES and origin >= 0 and (slot := match.edges[origin - first].slot):
                form = self._forms.get((slot.category, slot.form, category, form), form)
                word = render(category, slot.value, form, language)
            written += word.split()
        return Piece(match.start, [edge.symbol for edge in match.edges], symbols, written, unknown)


def _extended(match: Match, edge: Edge) -> Match:
    key, power = (match.key + edge.symbol * match.power) % (1 << 64), match.power * BASE % (1 << 64)
    return Match(
        match.start, edge.end, key, power, match.score + edge.score, (*match.edges, edge), match.skipped
    )
