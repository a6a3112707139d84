"""The models that are built when first needed: from the grammar, or from listed bitext where it has none.

The server runs this module as a process of its own, for one language pair.
"""

import hashlib
import logging
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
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

ALWAYS_KEPT = 3  # the most recently used models of each pair
KEPT_SECONDS = 3600  # and any that was used within this time
LOW_PRIORITY = 15

log = logging.getLogger("wozline.translation")


def task_of(languages: Languages) -> str:
    return "-".join(languages)


def cached_folder(grammar: GrammarFolder, languages: Languages) -> Path:
    """Where the model of a grammar lies, once it is built. Studies with the same grammar share it."""
    key = hashlib.sha256(f"{grammar.digest} {FORMAT} {version('wozline')}".encode()).hexdigest()[:16]
    return user_cache_path("wozline") / "translation" / f"{task_of(languages)}-{key}"


def grammar_model(grammar: GrammarFolder, languages: Languages) -> Path:
    folder = cached_folder(grammar, languages)
    if _use(folder):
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
            _prune(cache, languages)
    return folder


def _use(folder: Path) -> bool:
    """Whether a cached model exists. If so, it is marked as used."""
    with suppress(OSError):
        os.utime(folder)
    return folder.is_dir()


def _prune(cache: Path, languages: Languages) -> None:
    used = sorted((path.stat().st_mtime, path) for path in cache.glob(f"{task_of(languages)}-*"))
    for when, folder in used[:-ALWAYS_KEPT]:
        if when < time.time() - KEPT_SECONDS:
            # It loses its name first, so that an interruption leaves no half model under it.
            shutil.rmtree(folder.rename(cache / f".{task_of(languages)}"))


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
    cached = cached_folder(material.grammar, languages)
    return cached if _use(cached) else None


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


def main(folder: str, source: str, target: str) -> None:
    os.nice(LOW_PRIORITY)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    try:
        if model_in_use(Material(load_study(Path(folder))), (source, target)) is None:
            log.warning("%s-%s has no model, and no grammar or bitext to build one from.", source, target)
    except (WozlineError, OSError) as error:
        log.error("The %s-%s model cannot be built: %s", source, target, error)


if __name__ == "__main__":
    main(*sys.argv[1:])
