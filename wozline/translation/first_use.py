"""The models that are built when first needed: from the grammar, or from listed bitext where it has none.

The server runs this module as a process of its own.
"""

import hashlib
import logging
import os
import shutil
import sys
import threading
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from wozline.config.study import load_study
from wozline.errors import WozlineError
from wozline.translation.grammar import training_pairs
from wozline.translation.learned import FORMAT, Corpus, load, train
from wozline.translation.material import GrammarFolder, Languages, Material
from wozline.translation.store import ModelStore, Provenance

MOST_CACHED = 12
LOW_PRIORITY = 15

log = logging.getLogger("wozline.translation")


def task_of(languages: Languages) -> str:
    return "-".join(languages)


def progress_log(languages: Languages) -> Callable[[str, float], None]:
    return lambda stage, done: log.info("Training %s, %3.0f %%: %s", task_of(languages), 100 * done, stage)


def cached_folder(grammar: GrammarFolder, languages: Languages) -> Path:
    """Where the model of a grammar lies, once it is built. Studies with the same grammar share it."""
    key = hashlib.sha256(f"{grammar.digest} {FORMAT} {version('wozline')}".encode()).hexdigest()[:16]
    return user_cache_path("wozline") / "translation" / f"{task_of(languages)}-{key}"


def grammar_model(grammar: GrammarFolder, languages: Languages) -> Path:
    folder = cached_folder(grammar, languages)
    if folder.is_dir():
        return folder
    grammar.grammar.rules_for(*languages)
    cache, unfinished = folder.parent, folder.with_name(f".{task_of(languages)}")
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f".{task_of(languages)}.lock"):
        if not folder.is_dir():
            log.info("Building the %s model from the grammar. This happens once.", task_of(languages))
            shutil.rmtree(unfinished, ignore_errors=True)
            corpora = [Corpus(training_pairs(grammar.grammar, *languages))]
            build(corpora, unfinished / "model", languages, tune=False)
            (unfinished / "model").rename(folder)
            unfinished.rmdir()
            built = sorted(cache.glob(f"{task_of(languages)}-*"), key=lambda path: -path.stat().st_mtime)
            for stale in built[MOST_CACHED:]:
                shutil.rmtree(stale)
    return folder


def build(
    corpora: list[Corpus],
    out: Path,
    languages: Languages,
    *,
    tune: bool,
    held_out: list[tuple[str, str]] | None = None,
) -> None:
    source, target = languages
    report = progress_log(languages)
    train(corpora, out, source=source, target=target, tune=tune, held_out=held_out, progress=report)
    load(out)  # This compiles the search here, and the server then finds it compiled.


def existing_model(material: Material, languages: Languages) -> Path | None:
    """The study's own model, or else that of its grammar. Nothing is built."""
    if published := ModelStore(material.study.data).current(task_of(languages)):
        return published
    cached = cached_folder(material.grammar, languages)
    return cached if cached.is_dir() else None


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


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The server holds the other end, however it comes to die.
    os._exit(1)


def main(folder: str) -> None:
    os.nice(LOW_PRIORITY)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    material = Material(load_study(Path(folder)))
    for languages in material.learned:
        try:
            if model_in_use(material, languages) is None:
                log.warning(
                    "%s has no model, and no grammar or bitext to build one from.", task_of(languages)
                )
        except (WozlineError, OSError) as error:
            log.error("The %s model cannot be built: %s", task_of(languages), error)


if __name__ == "__main__":
    main(sys.argv[1])
