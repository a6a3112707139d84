"""Prints the Python of an environment that holds the exports' heavy readers, and makes it on first use.

Lhotse needs PyTorch, which has no place in wozline's own environment. On Linux, pip takes a GPU build of
several gigabytes unless PIP_EXTRA_INDEX_URL names PyTorch's index of CPU builds.
"""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

TORCH = "torch==2.13.0"
# From version 4 on, datasets loads audio only with FFmpeg and a build of torchcodec that matches PyTorch's.
DATASETS = ("datasets==3.6.0", "huggingface-hub<1", "pandas<3", "pyarrow<22")
READERS = ("lhotse==1.33.0", "kaldiio==2.18.1", *DATASETS)


def create(folder: Path) -> None:
    python = folder / "bin" / "python"
    venv.create(folder, with_pip=True, clear=True)
    options = ["--quiet", "--no-compile", "--disable-pip-version-check"]
    subprocess.run([python, "-m", "pip", "install", *options, TORCH, *READERS], check=True, stdout=sys.stderr)


def main() -> None:
    key = hashlib.sha256(repr((TORCH, READERS, sys.version)).encode()).hexdigest()[:12]
    folder = user_cache_path("wozline", ensure_exists=True) / f"export-readers-{key}"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            create(folder)
            (folder / "complete").touch()
    print(folder / "bin" / "python")


if __name__ == "__main__":
    main()
