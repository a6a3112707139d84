"""Writes a transducer model in OpenFst's text format."""

from collections.abc import Iterator
from itertools import count, zip_longest
from pathlib import Path

import numpy as np

from wozline.errors import WozlineError
from wozline.translation.learned.model import Model
from wozline.translation.ngrams import END

EPSILON = "<eps>"
Spelling = list[tuple[str, str]]


def export(folder: Path, out: Path) -> None:
    """Write transducer.txt, source.syms and target.syms. Weights are negative natural logarithms."""
    model = Model.load(folder)
    if model.manifest.engine != "transducer":
        raise WozlineError(f"{folder} is not a transducer. Train a model with --engine transducer.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / "transducer.txt").open("w", encoding="utf-8") as file:
        file.writelines("\t".join(map(str, line)) + "\n" for line in _lines(model))
    for name, words in (("source", model.source_words), ("target", model.target_words)):
        table = enumerate([EPSILON, *map(_label, words[END + 1 :])])
        (out / f"{name}.syms").write_text("".join(f"{word}\t{n}\n" for n, word in table), encoding="utf-8")


def _label(word: str) -> str:
    """Symbols hold no space, and only the empty one is called <eps>."""
    return word.replace(" ", "_") + "_" * (word == EPSILON)


def _spellings(model: Model) -> dict[int, list[Spelling]]:
    """The arc labels that read and write each token of the bilanguage."""
    arrays, spellings = model.arrays, dict[int, list[Spelling]]()
    tokens = arrays["bilanguage"][model.phrases.operations[:, 0]].tolist()
    for token, (first, last, start, end) in zip(tokens, model.phrases.spans.tolist(), strict=True):
        read = [_label(model.source_words[symbol]) for symbol in arrays["source"][first:last]]
        written = [_label(model.target_words[symbol]) for symbol in arrays["target"][start:end]]
        spellings.setdefault(token, []).append(list(zip_longest(read, written, fillvalue=EPSILON)))
    return spellings


def _lines(model: Model) -> Iterator[tuple[object, ...]]:
    scorer, spellings = model.scorer, _spellings(model)
    spare_states = count(len(scorer.shorter))
    arcs = np.sort(scorer.arcs[scorer.arcs["key"] >= 0], order="key")
    # The state that the first line leaves is the start state.
    for key, score, target in arcs[np.argsort(arcs["key"] >> 32 != scorer.starts[0], kind="stable")].tolist():
        state, token = divmod(key, 1 << 32)
        if token == END:
            yield state, f"{-score:.5f}"
        for spelling in spellings.get(token, []):
            path = [state, *(next(spare_states) for _ in spelling[1:]), target]
            for step, labels in enumerate(spelling):
                yield path[step], path[step + 1], *labels, 0 if step else f"{-score:.5f}"
    for state in range(1, len(scorer.shorter)):
        yield state, scorer.shorter[state], EPSILON, EPSILON, f"{-scorer.backoffs[state]:.5f}"
