"""Concept segmentation: a linear-chain model in CRFsuite."""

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
# The share of sentences in which the names and listed phrases of concepts are hidden in training,
# so that a new name is found by its context, and a listed phrase by its list.
HIDDEN_SHARE = 0.4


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
    trainer, lists = (
        pycrfsuite.Trainer("ap", {"max_iterations": EPOCHS}, verbose=False),
        Cues(concepts, language),
    )
    for _, tokens, tags in tagged:
        words, cues = [general(token, language) for token in tokens], lists.of(tokens)
        if random.random() < HIDDEN_SHARE:
            for at, tag in enumerate(tags):
                if tag != OUTSIDE and (tokens[at].istitle() or cues[at]) and words[at][:1] != "$":
                    words[at] = ""
        trainer.append(_features(tokens, words, cues), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(file := Path(folder, "tagger")))
        return Tagger(file.read_bytes(), concepts, language)


def _features(tokens: Sequence[str], words: Sequence[str], cues: Sequence[str]) -> list[list[str]]:
    padded, padded_cues, described = ["<", "<", *words, ">", ">"], ["", "", *cues, "", ""], []
    for at, token in enumerate(tokens):
        far_left, left, word, right, far_right = padded[at : at + 5]
        # The first word of a sentence has a capital whatever it is.
        capital = token[0].isupper() and at > 0 and tokens[at - 1] not in STOPS
        found = [f"capital={capital}", f"-2={far_left}", f"-1={left}", f"+1={right}", f"+2={far_right}"]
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
