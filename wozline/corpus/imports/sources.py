"""Importing whatever files are named, each by its kind."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wozline.config.study import Study
from wozline.corpus.imports.lcstar import read_lcstar
from wozline.corpus.imports.recordings import AUDIO, Recording, as_call, with_sidecar
from wozline.corpus.imports.storing import Imported, IncomingCall, store
from wozline.corpus.imports.table import read_transcripts
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError


def import_sources(
    corpus: Corpus,
    paths: Sequence[Path],
    *,
    consent: str | None = None,
    reviewed: bool = False,
    author: str,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> Imported:
    sources = [source for path in paths for source in _sources(path, corpus.study)]
    if not consent and any(isinstance(source, Recording) for source in sources):
        raise WozlineError(
            "Imported recordings can be released, so name the consent that covers them with --consent."
        )

    def calls() -> Iterator[IncomingCall]:
        heard: dict[str, Recording] = {}
        for done, source in enumerate(sources, 1):
            if isinstance(source, Path):
                yield from read_lcstar(source)
            else:
                call = as_call(source, corpus.study, reviewed)
                if (first := heard.setdefault(call.id, source)) is not source:
                    raise WozlineError(f"{first.path} and {source.path} hold the same audio. Leave one out.")
                yield call
            progress(done, len(sources))

    return store(corpus, calls(), consent=consent or "imported", author=author)


def _sources(path: Path, study: Study) -> Sequence[Path | Recording]:
    """An XML file stands for itself."""
    if not path.exists():
        raise WozlineError(f"{path} does not exist.")
    if path.is_dir():
        # macOS leaves a hidden ._NAME.wav beside each file.
        files = sorted(one for one in path.rglob("[!.]*") if one.suffix.lower() in AUDIO and one.is_file())
        if not files:
            raise WozlineError(f"{path} holds no audio file ({', '.join(AUDIO)}).")
        return [with_sidecar(one) for one in files]
    if path.suffix.lower() in AUDIO:
        return [with_sidecar(path)]
    return [path] if path.suffix.lower() == ".xml" else read_transcripts(path, study)
