"""Finds a Whisper model, and on first use downloads it and has it converted."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError

from wozline.errors import WozlineError
from wozline.server.whisper import PADDING, Whisper

log = logging.getLogger(__name__)

FORMAT = 3  # of a converted folder

Fetch = Callable[[str], Path | None]


def hub_file(repository: str, name: str) -> Path | None:
    """A file of a hub repository, downloaded with a progress bar. None if it has no such file."""
    from huggingface_hub import hf_hub_download  # slow to import, and a warm start does without
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        return Path(hf_hub_download(repository, name))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # The hub raises its own, its HTTP client's and the system's errors.
        cause = str(error).strip().partition("\n")[0]
        raise WozlineError(
            f'"{repository}" is not a folder, and downloading it failed: {cause}\n'
            "Check the name and the network, or name a folder that holds the model."
        ) from None


def whisper_folder(model: str, base: Path) -> Path:
    """The converted folder for a hub name, or for a folder that may be relative to `base`."""
    given = base / Path(model).expanduser()
    if (given / "model.bin").is_file():
        return given
    if given.is_dir():
        files = [
            (str(path.resolve()), path.stat().st_mtime_ns) for path in sorted(given.glob("*.safetensors"))
        ]
        key = hashlib.sha256(repr(files).encode()).hexdigest()[:16]
        return _cached(key, model, lambda name: given / name if (given / name).is_file() else None)
    return _cached(model.replace("/", "--"), model, lambda name: hub_file(model, name))


def _cached(key: str, model: str, fetch: Fetch) -> Path:
    cache = user_cache_path("wozline") / "whisper"
    folder = cache / f"{key}-v{FORMAT}"
    if folder.is_dir():
        return folder
    from wozline.server.converting import convert  # slow to import, and a warm start does without

    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):
        if not folder.is_dir():
            log.info("Fetching and converting %s. This happens once.", model)
            # The folder gets its name only when it is whole, so an interruption leaves nothing to trust.
            unfinished = cache / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            try:
                convert(unfinished, model, fetch)
            except (KeyError, ValueError, TypeError, SafetensorError) as error:
                raise WozlineError(f'"{model}" cannot be read as a Whisper model: {error}') from None
            Whisper(unfinished).padding.save(unfinished / PADDING)
            unfinished.rename(folder)
    return folder
