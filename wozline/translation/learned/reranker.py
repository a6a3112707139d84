"""Features of whole translations, by which the n-best list is ranked again."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np

from wozline.translation.learned.aligned import Aligned
from wozline.translation.learned.classes import induce_classes
from wozline.translation.learned.corpus import Bitext
from wozline.translation.learned.decoder import Candidates
from wozline.translation.learned.network import Network
from wozline.translation.ngrams import UNKNOWN, Array

# The weights that tuning starts from.
RERANKER = {
    "network": 0.5,
    "inverse_network": 0.2,
    "model_1": 0.0,
    "inverse_model_1": 0.1,
    "length_ratio": 0.0,
    "question": 0.5,
    "class_counts": 0.1,
}
RETRAINING = 0.3  # the effort of taking in the pairs that were held out


class Reranker:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = dict(arrays)
        self._forward, self._backward = (
            Network(*(arrays[f"{name}.{field}"] for field in Network._fields))
            for name in ("forward", "backward")
        )

    @classmethod
    def train(cls, aligned: Aligned, classes: Array) -> Self:
        bitext, links = aligned.bitext, aligned.links
        source, target, source_classes = (
            bitext.source,
            bitext.target,
            induce_classes(bitext.source, bitext.fragments),
        )
        pairs = source.symbols[links.source] << 32 | target.symbols[links.target]
        keys, first = np.unique(pairs, return_index=True)
        counts = [np.zeros((len(bitext.weights), of.max() + 1)) for of in (source_classes, classes)]
        np.add.at(counts[0], (source.sentence, source_classes[source.symbols]), 1)
        np.add.at(counts[1], (target.sentence, classes[target.symbols]), 1)
        ridge = counts[0].T @ counts[0] + np.eye(counts[0].shape[1])
        arrays = {
            "lexicon.keys": keys,
            "lexicon.values": np.stack(
                [aligned.target.likelihood[first], aligned.source.likelihood[first]], 1
            ),
            "classes": classes,
            # For each source word, the classes of the target words that it usually brings.
            "expected_classes": np.linalg.solve(ridge, counts[0].T @ counts[1]).astype(np.float32),
            "source_classes": source_classes,
            "length_ratio": np.array([len(target.symbols) / len(source.symbols)]),
        }
        networks = {
            "forward": Network.untrained(target, classes),
            "backward": Network.untrained(source, source_classes),
        }
        for name, network in networks.items():
            arrays |= {f"{name}.{field}": array for field, array in network._asdict().items()}
        reranker = cls(arrays)
        reranker.learn(bitext, aligned.weights, 1.0)
        return reranker

    def learn(self, bitext: Bitext, weights: Array, effort: float) -> None:
        with ThreadPoolExecutor(1) as thread:
            backward = thread.submit(self._backward.learn, bitext.target, bitext.source, weights, effort)
            self._forward.learn(bitext.source, bitext.target, weights, effort)
            backward.result()

    def features(self, found: Candidates, asked: bool) -> Array:
        """A row for each candidate, with the columns of RERANKER."""
        source = [symbol for piece in sorted(found.paths[0]) for symbol in piece.read] or [UNKNOWN]
        targets = [[symbol for piece in path for symbol in piece.symbols] for path in found.paths]
        words, which = np.unique([symbol for target in targets for symbol in target], return_inverse=True)
        words, lengths = words.astype(np.int64), np.array([len(target) for target in targets])
        counts = np.zeros((len(targets), len(words)))
        np.add.at(counts, (np.repeat(np.arange(len(targets)), lengths), which), 1)

        arrays, pairs = self.arrays, np.array(source)[:, None] << 32 | words
        at = np.searchsorted(arrays["lexicon.keys"], pairs).clip(max=len(arrays["lexicon.keys"]) - 1)
        lexicon = arrays["lexicon.values"][at] * (arrays["lexicon.keys"][at] == pairs)[..., None]
        expected = arrays["expected_classes"][arrays["source_classes"][source]].sum(0)
        classes = counts @ np.eye(len(expected))[arrays["classes"][words]]
        columns = [
            [self._forward.log_probability(source, target) for target in targets],
            [self._backward.log_probability(target, source) for target in targets],
            counts @ np.log(lexicon[..., 0].sum(0) + 0.01),
            np.log(counts @ lexicon[..., 1].T + 0.01).sum(1),
            -np.abs(lengths - arrays["length_ratio"] * len(source)),
            [any("?" in piece.tokens for piece in path) == asked for path in found.paths],
            -np.linalg.norm(classes - expected, axis=1),
        ]
        return np.array(columns, np.float64).T
