"""The models that are built when first needed: from the grammar, or from listed bitext where it has none.

The server runs this module as a process of its own, for one language pair.
"""

import logging
import sys
from pathlib import Path

from wozline.config.study import load_study
from wozline.errors import WozlineError
from wozline.translation.builder import become_builder
from wozline.translation.cache import CachedModel
from wozline.translation.grammar import training_pairs
from wozline.translation.learned import FORMAT, Corpus, load, train
from wozline.translation.material import GrammarFolder, Languages, Material
from wozline.translation.store import ModelStore, Provenance

log = logging.getLogger("wozline.translation")


def task_of(languages: Languages) -> str:
    return "-".join(languages)


def cached_model(grammar: GrammarFolder, languages: Languages) -> CachedModel:
    return CachedModel("translation", task_of(languages), f"{grammar.digest} {FORMAT}")


def grammar_model(grammar: GrammarFolder, languages: Languages) -> Path:
    def write(out: Path) -> None:
        log.info("Building the %s model from the grammar. This happens once.", task_of(languages))
        build([Corpus(training_pairs(grammar.grammar, *languages))], out, languages, tune=False)

    cached = cached_model(grammar, languages)
    if existing := cached.existing():
        return existing
    grammar.grammar.rules_for(*languages)
    return cached.build(write)


def build(
    corpora: list[Corpus],
    out: Path,
    languages: Languages,
    *,
    tune: bool,
    held_out: list[tuple[str, str]] | None = None,
) -> None:
    source, target = languages

    def report(stage: str, done: float) -> None:
        log.info("Training %s, %3.0f %%: %s", task_of(languages), 100 * done, stage)

    train(corpora, out, source=source, target=target, tune=tune, held_out=held_out, progress=report)
    log.info("Trying the %s model. The first time, this compiles the search.", task_of(languages))
    load(out)  # The server then finds it compiled.


def existing_model(material: Material, languages: Languages) -> Path | None:
    """The study's own model, or else that of its grammar. Nothing is built."""
    if published := ModelStore(material.study.data).current(task_of(languages)):
        return published
    return cached_model(material.grammar, languages).existing()


def model_in_use(material: Material, languages: Languages) -> Path | None:
    """Builds it if need be. None where there is nothing to learn from yet."""
    if existing := existing_model(material, languages):
        return existing
    if material.grammar.covers(languages):
        return grammar_model(material.grammar, languages)
    if not (bitexts := material.bitext(languages)):
        return None
    store, task = ModelStore(material.study.data), task_of(languages)
    with store.drafting() as drafts:
        if published := store.current(task):
            return published
        build([Corpus(one.train, one.weight) for one in bitexts], drafts / task, languages, tune=True)
        return store.publish(task, drafts / task, Provenance(bitext=tuple(one.name for one in bitexts)))


def main(folder: str, source: str, target: str) -> None:
    become_builder()
    try:
        if model_in_use(Material(load_study(Path(folder))), (source, target)) is None:
            log.warning("%s-%s has no model, and no grammar or bitext to build one from.", source, target)
    except (WozlineError, OSError) as error:
        log.error("The %s-%s model cannot be built: %s", source, target, error)


if __name__ == "__main__":
    main(*sys.argv[1:])
