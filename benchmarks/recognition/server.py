"""A real `wozline server` in a process of its own."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import tomlkit

from wozline.config.address import free_port
from wozline.config.secrets import link_secret
from wozline.operations.starters import write_starter
from wozline.protocol.stub import ServerStub


@dataclass(frozen=True)
class Server:
    stub: ServerStub
    process: psutil.Process

    def cpu(self) -> float:
        return cpu_of(self.process)


def cpu_of(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


@contextmanager
def bare_server(**recognition: object) -> Iterator[Server]:
    """It recognises, and translates nothing."""
    with tempfile.TemporaryDirectory() as folder:
        study = {"format": 1, "name": "Bare", "language": "it", "recognition": recognition}
        with _started(Path(folder), study) as server:
            yield server


@contextmanager
def hotel_server() -> Iterator[Server]:
    """The starter study as it ships, once its translation models are built."""
    with tempfile.TemporaryDirectory() as folder:
        write_starter(Path(folder))
        study = tomlkit.parse((Path(folder) / "study.toml").read_text("utf-8"))
        with _started(Path(folder), study) as server:
            while server.process.children() or not asyncio.run(server.stub.translate("Grazie.", "it", "es")):
                time.sleep(1)
            yield server


@contextmanager
def _started(folder: Path, study: dict) -> Iterator[Server]:
    study["server"] = {"port": (port := free_port())}
    (folder / "study.toml").write_text(tomlkit.dumps(study), "utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "wozline", "server", folder], stdout=subprocess.PIPE
    ) as child:
        try:
            if not any(line.startswith(b"ready") for line in child.stdout):
                sys.exit("The server did not start.")
            yield Server(ServerStub("127.0.0.1", port, link_secret()), psutil.Process(child.pid))
        finally:
            child.terminate()
