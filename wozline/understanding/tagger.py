"""Concept segmentation: a linear-chain model in CRFsuite."""

import math
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from random import Random

import pycrfsuite

from wozline.translation.grammar import Labelled
from wozline.translation.text.tokens import STOPS
from wozline.understanding.concepts import Concepts
from wozline.understanding.cues import Cues
from wozline.understanding.labelled import OUTSIDE, Span, spans_of
from wozline.understanding.words import general

EPOCHS = 6
ENOUGH, MOST_COPIES = 4000, 8  # fewer sentences are shown several times, with other words hidden
# Words are hidden in training, so that a new name is found by its context, a listed phrase by its list,
# and a word is not taken for a concept merely because it is new.
HIDDEN_CONCEPTS = 0.4  # of the sentences
HIDDEN_WORDS, SHORTEST_HIDDEN = 0.15, 5  # of the others, from this many letters


class Tagger:
    def __init__(self, weights: bytes, concepts: Concepts, language: str) -> None:
        self.weights = weights  # CRFsuite reads these bytes in place
        self._language, self._cues = language, Cues(concepts, language)
        self._chain, self._lock = pycrfsuite.Tagger(), threading.Lock()
        if weights:
            self._chain.open_inmemory(weights)

    def spans(self, tokens: Sequence[str]) -> list[Span]:
        if not self.weights or not tokens:
            return []
        words = [general(token, self._language) for token in tokens]
        described = _features(tokens, words, self._cues.of(tokens))
        with self._lock:
            return spans_of(self._chain.tag(described))


def train_tagger(examples: Sequence[Labelled], concepts: Concepts, language: str) -> Tagger:
    tagged, random = [example for example in examples if example.tags], Random(0)
    if all(tag == OUTSIDE for example in tagged for tag in example.tags):
        return Tagger(b"", concepts, language)
    settings = {"max_iterations": EPOCHS, "feature.possible_transitions": True}
    trainer, lists = pycrfsuite.Trainer("pa", settings, verbose=False), Cues(concepts, language)
    for _, tokens, tags in tagged * min(math.ceil(ENOUGH / len(tagged)), MOST_COPIES):
        words, cues = [general(token, language) for token in tokens], lists.of(tokens)
        hides_concepts = random.random() < HIDDEN_CONCEPTS
        for at, (token, tag, cue) in enumerate(zip(tokens, tags, cues, strict=True)):
            if tag == OUTSIDE:
                hides = not cue and len(token) >= SHORTEST_HIDDEN and random.random() < HIDDEN_WORDS
            else:
                hides = hides_concepts and (token.istitle() or bool(cue)) and words[at][:1] != "$"
            words[at] = "" if hides else words[at]
        trainer.append(_features(tokens, words, cues), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(file := Path(folder, "tagger")))
        return Tagger(file.read_bytes(), concepts, language)


def _features(tokens: Sequence[str], words: Sequence[str], cues: Sequence[str]) -> list[list[str]]:
    padded, padded_cues, described = ["<", "<", *words, ">", ">"], ["", "", *cues, "", ""], []
    # A small letter counts against a name only where the writer uses capitals or punctuation at all.
    is_written = any(token in STOPS or token[0].isupper() for token in tokens)
    for at, token in enumerate(tokens):
        far_left, left, word, right, far_right = padded[at : at + 5]
        # The first word of a sentence has a capital whatever it is.
        capital = token[0].isupper() and at > 0 and tokens[at - 1] not in STOPS
        found = [
            f"capital={capital} {is_written}",
            f"-2={far_left}",
            f"-1={left}",
            f"+1={right}",
            f"+2={far_right}",
        ]
        found += [f"before={far_left} {left}", f"after={right} {far_right}", f"around={left} {right}"]
        found += [f"cue {shift}={cue}" for shift, cue in enumerate(padded_cues[at : at + 5]) if cue]
        if kind := cues[at].rstrip("0123456789"):
            found += [f"kind={kind}", f"kind left={left} {kind}", f"kind right={kind} {right}"]
            found += [f"kind before={far_left} {kind}", f"kind next={kind} {padded_cues[at + 3]}"]
        if following := padded_cues[at + 3]:
            found.append(f"opens={word} {following}")
        if word:
            found += [f"0={word}", f"stem={word[:4]}", f"long stem={word[:-1]}", f"end={word[-3:]}"]
            found += [f"left={left} {word}", f"right={word} {right}"]
        described.append(found)
    return described
