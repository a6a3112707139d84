"""Trains a model from sentence pairs."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from wozline.errors import WozlineError, did_you_mean
from wozline.translation.bitext import Pair
from wozline.translation.learned.aligned import Aligned
from wozline.translation.learned.alignment import FREE, IN_ORDER, align, ranges
from wozline.translation.learned.bilanguage import FIRST_TOKEN, in_source_order, in_target_order
from wozline.translation.learned.classes import induce_classes
from wozline.translation.learned.corpus import Bitext, Corpus, encode
from wozline.translation.learned.decoder import FEATURES
from wozline.translation.learned.model import Manifest, Model, check_replaceable
from wozline.translation.learned.phrases import tabulate
from wozline.translation.learned.questions import learn_questions
from wozline.translation.learned.reranker import RERANKER, RETRAINING, Reranker
from wozline.translation.learned.search import LONGEST_INPUT
from wozline.translation.learned.translator import LearnedTranslator
from wozline.translation.learned.tuning import Pool
from wozline.translation.ngrams import Array, Automaton, Scorer, estimate
from wozline.translation.text.language import check_language, rules

Progress = Callable[[str, float], None]

# Weights that need no tuning. They trust the words of the source more than the fluency of the target.
WEIGHTS = {
    "transducer": {"bilanguage": 1.0, "reading": 1.0},
    "loglinear": {
        "bilanguage": 0.15,
        "language": 0.4,
        "classes": 0.35,
        "distance": 0.2,
        "jumps": 0.25,
        "orientation": 0.25,
        "next_orientation": 0.3,
        "direct": 0.8,
        "inverse": 0.7,
        "lexical": 0.15,
        "inverse_lexical": 0.15,
        "rarity": 0.35,
        "entry": 1.2,
        "dropped": 0.35,
        "invented": 0.3,
        "negation": 3.0,
        "words": 1.5,
        "phrases": -0.3,
        "mood": 0.9,
        "reading": 1.0,
    },
}
REACH = {"transducer": 0, "loglinear": 6}
ORDERS = {"transducer": (10,), "loglinear": (5, 5, 7)}  # of the n-grams of the bilanguage, words and classes
MOST_HELD_OUT, FEWEST_HELD_OUT = 800, 50
TUNING_ROUNDS = 3


def train(
    corpora: Sequence[Corpus],
    out: Path,
    *,
    source: str,
    target: str,
    engine: str = "loglinear",
    held_out: Sequence[Pair] | None = None,
    tune: bool = True,
    progress: Progress | None = None,
) -> None:
    """Write a model to the folder `out`. The same arguments give the same files.

    Weights are tuned on `held_out`. Without it, pairs are set aside for tuning and learned afterwards.
    """
    if engine not in WEIGHTS:
        raise WozlineError(
            f'The engine is {" or ".join(WEIGHTS)}, not "{engine}".{did_you_mean(engine, WEIGHTS)}'
        )
    for corpus in corpora:
        if not 0 < corpus.weight < math.inf:
            raise WozlineError(f"The weight of a corpus must be above zero, not {corpus.weight}.")
    source, target = check_language(source), check_language(target)
    check_replaceable(out)
    report = progress or (lambda stage, done: None)

    report("reading", 0.0)
    bitext = encode(corpora, rules(source), rules(target))
    report("aligning words", 0.15)
    links = align(bitext, IN_ORDER if engine == "transducer" else FREE)
    report("inducing word classes", 0.35)
    arrays = {
        "source": bitext.source.symbols.astype(np.int32),
        "target": bitext.target.symbols.astype(np.int32),
        "origins": bitext.origins.astype(np.int32),
        "classes": induce_classes(bitext.target, bitext.fragments).astype(np.int32),
        "questions": learn_questions(bitext.source),
    }
    settings = {"engine": engine, "source": source, "target": target, "style": bitext.style}
    manifest = Manifest.model_validate(settings | {"reach": REACH[engine], "weights": WEIGHTS[engine]})

    report("extracting phrases", 0.4)
    aligned = Aligned(bitext, links, bitext.weights)
    model = _build(manifest, aligned, arrays)
    if tune and engine == "loglinear":
        trial = model
        if held_out is None and (aside := _set_aside(bitext)):
            held_out = [bitext.singles[index] for index in aside]
            aligned = Aligned(
                bitext, links, np.where(np.isin(np.arange(len(bitext.weights)), aside), 0, bitext.weights)
            )
            trial = _build(manifest, aligned, arrays)
        if held_out:
            report("training the reranker", 0.5)
            reranker = Reranker.train(aligned, arrays["classes"])
            model.manifest = _tuned(trial, reranker, held_out, report)
            if trial is not model:
                reranker.learn(bitext, bitext.weights, RETRAINING)
            model.arrays |= reranker.arrays
    model.save(out)
    report("done", 1.0)


def _build(manifest: Manifest, aligned: Aligned, arrays: dict[str, Array]) -> Model:
    bitext, transducer = aligned.bitext, manifest.engine == "transducer"
    bilanguage = (in_source_order if transducer else in_target_order)(aligned)
    texts = [(bilanguage.symbols, bilanguage.starts)]
    if not transducer:
        texts += [(s, bitext.target.starts) for s in (arrays["target"], arrays["classes"][arrays["target"]])]
    automata = [
        _ngrams(*text, aligned, order) for text, order in zip(texts, ORDERS[manifest.engine], strict=True)
    ]
    phrases = tabulate(aligned, bilanguage.spans, bilanguage.operations, arrays["classes"])
    arrays = arrays | {"bilanguage": bilanguage.symbols.astype(np.int32)}
    return Model(
        manifest,
        bitext.source.words,
        bitext.target.words,
        bitext.readings,
        phrases,
        Scorer.of(automata),
        arrays,
    )


def _ngrams(symbols: Array, starts: Array, aligned: Aligned, order: int) -> Automaton:
    kept = np.flatnonzero(aligned.weights)
    lengths, size = np.diff(starts)[kept], max(int(symbols.max()) + 1, FIRST_TOKEN)
    text = symbols[ranges(starts[kept], lengths)], np.cumsum([0, *lengths])
    return estimate(*text, aligned.weights[kept], ~aligned.bitext.fragments[kept], size, order)


def _set_aside(bitext: Bitext) -> list[int]:
    """Pairs that occurred once, which are the most like new ones. Heavier corpora give more."""
    lengths = np.diff(bitext.source.starts)
    singles = np.array([index for index in bitext.singles if 4 < lengths[index] <= 30], np.int64)
    count = min(MOST_HELD_OUT, len(singles) // 5)
    if count < FEWEST_HELD_OUT:
        return []
    shares = bitext.weights[singles] / bitext.weights[singles].sum()
    return sorted(np.random.default_rng(0).choice(singles, count, replace=False, p=shares).tolist())


def _tuned(model: Model, reranker: Reranker, held_out: Sequence[Pair], report: Progress) -> Manifest:
    model.manifest = model.manifest.model_copy(update={"reach": LONGEST_INPUT})
    translator = LearnedTranslator(model)
    decoder, language = translator.decoder, rules(model.manifest.target)
    split = [(translator.pieces(source), model.manifest.style.split(t, language)) for source, t in held_out]
    pairs = [(pieces[0], reference) for pieces, reference in split if len(pieces) == 1 and reference]
    if not pairs:
        raise WozlineError("Tuning needs held-out pairs of one sentence each, and there are none.")
    first, second = (Pool([reference for _, reference in pairs]) for _ in range(2))
    prior = dict(zip(FEATURES, decoder.weights.tolist(), strict=True))
    weights = prior
    for done in range(TUNING_ROUNDS):
        report("tuning", 0.7 + 0.3 * done / TUNING_ROUNDS)
        for index, (tokens, _) in enumerate(pairs):
            found = decoder.decode(tokens, {})
            texts = [[token for piece in path for token in piece.tokens] for path in found.paths]
            if done < TUNING_ROUNDS - 1:
                first.add(index, texts, found.features)
            else:
                second.add(
                    index, texts, np.hstack([found.features, reranker.features(found, tokens[-1] == "?")])
                )
        if done < TUNING_ROUNDS - 1:
            weights = first.optimise(weights, prior)
            decoder.weights = np.array(list(weights.values()))
    reranking = second.optimise(prior | RERANKER, prior | RERANKER)
    return model.manifest.model_copy(update={"weights": weights, "reranker": reranking})
