"""Prints the Python of an environment that holds the exports' heavy readers, and makes it on first use.

Lhotse needs PyTorch, which has no place in wozline's own environment.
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


def install(python: Path, *arguments: str) -> None:
    command = [python, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
    subprocess.run([*command, *arguments], check=True, stdout=sys.stderr)


def create(folder: Path) -> None:
    python = folder / "bin" / "python"
    venv.create(folder, with_pip=True, clear=True)
    # Without its dependencies first, because those of a GPU build are several gigabytes.
    install(python, "--no-deps", TORCH)
    (metadata,) = folder.glob("lib/*/site-packages/torch-*.dist-info/METADATA")
    if "Requires-Dist: nvidia" in metadata.read_text(encoding="utf-8"):
        sys.exit(
            f"pip chose a GPU build of {TORCH}. Run this again with PIP_EXTRA_INDEX_URL set to "
            "the index of CPU builds that PyTorch's installation page names."
        )
    install(python, TORCH, *READERS)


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
