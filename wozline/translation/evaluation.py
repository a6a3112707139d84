"""The engines of a language pair outside a call, and their scores."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wozline.config.translation import LEARNED
from wozline.errors import WozlineError
from wozline.machine import CORES
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.translation import first_use, learned
from wozline.translation.bitext import Pair
from wozline.translation.engines.consensus import ALTERNATIVES, consensus
from wozline.translation.grammar import STARTER_GRAMMAR
from wozline.translation.material import GrammarFolder, Languages, Material
from wozline.translation.scores import Estimate, score
from wozline.translation.translator import Translator

THREADS = min(CORES, 3)  # A third of a learned translation is Python, which runs on one at a time.


def folder_engine(folder: Path | None, languages: Languages) -> Translator:
    """The model in a folder, or without one the starter study's."""
    translator = learned.load(folder or first_use.grammar_model(GrammarFolder(STARTER_GRAMMAR), languages))
    if (translator.source, translator.target) != languages:
        raise WozlineError(
            f"{folder} translates from {translator.source} to {translator.target}, "
            f"not from {languages[0]} to {languages[1]}."
        )
    return translator


def study_engines(material: Material, languages: Languages) -> dict[str, Translator]:
    """Those that read text, which leaves Whisper out."""
    engines: dict[str, Translator] = {}
    if languages in material.learned and (model := first_use.model_in_use(material, languages)):
        engines[LEARNED] = learned.load(model)
    if languages in material.routes:
        engines |= {engine.name: engine for engine in material.outside_engines(languages)}
    if not engines:
        raise WozlineError(f"The study has no engine that translates text from {' to '.join(languages)}.")
    return engines


def opinions(engines: Mapping[str, Translator], text: str) -> list[list[Translation]]:
    return [
        engine.translate([Transcript(text=text, confidence=1)], ALTERNATIVES) for engine in engines.values()
    ]


def evaluate(engines: Mapping[str, Translator], pairs: Sequence[Pair]) -> dict[str, dict[str, Estimate]]:
    """The scores of each engine and, where there are several, of their consensus."""
    # An outside engine's time limit must not run while it waits behind another sentence.
    own = all(isinstance(engine, learned.LearnedTranslator) for engine in engines.values())
    with ThreadPoolExecutor(THREADS if own else 1) as pool:
        said = list(pool.map(lambda pair: opinions(engines, pair[0]), pairs))
    outputs: dict[str, Sequence[Sequence[Translation]]] = dict(
        zip(engines, zip(*said, strict=True), strict=True)
    )
    if len(engines) > 1:
        outputs["consensus"] = [consensus(lists, 1) for lists in said]
    references = [target for _, target in pairs]
    return {
        name: score([o[0].text if o else "" for o in lists], references) for name, lists in outputs.items()
    }
