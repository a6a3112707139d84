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
    automaton, spellings = model.automata[0], _spellings(model)
    spare_states = count(len(automaton.shorter))
    states, tokens = np.divmod(automaton.keys, 1 << 32)
    # The state that the first line leaves is the start state.
    for arc in np.argsort(states != automaton.start, kind="stable").tolist():
        state, cost = int(states[arc]), f"{-automaton.scores[arc]:.5f}"
        if tokens[arc] == END:
            yield state, cost
        for spelling in spellings.get(int(tokens[arc]), []):
            path = [state, *(next(spare_states) for _ in spelling[1:]), int(automaton.targets[arc])]
            for step, labels in enumerate(spelling):
                yield path[step], path[step + 1], *labels, 0 if step else cost
    for state in range(1, len(automaton.shorter)):
        yield state, automaton.shorter[state], EPSILON, EPSILON, f"{-automaton.backoffs[state]:.5f}"
