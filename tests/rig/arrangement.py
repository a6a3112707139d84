"""The cluster profile of docker-compose.yml, with each service as a local process.

Commands and environments are those that `docker-compose config` gives. Only ports and paths are changed.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from tests.rig.ports import free_port
from tests.rig.station import Station
from wozline.config.database import DATABASE_URL

ROOT = Path(__file__).parents[2]
ROLES = ("client-1", "client-2", "server-1", "server-2", "console")
_PORTS = (443, 5060, 5070, 5072, 5074, 8080, 8081, 8082, 8443, 8765, 8771, 8772)


def copy_deployment(folder):
    shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns("*.pem"))
    for name in ("docker-compose.yml", "Dockerfile"):
        shutil.copy(ROOT / name, folder)


def composed(folder, *options):
    """Debian's docker-compose needs no engine for this."""
    done = subprocess.run(["docker-compose", *options, "config"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


class Arrangement:
    def __init__(self, folder, database_url):
        self.folder, self._database_url = folder, database_url
        free = set()
        while len(free) < len(_PORTS):
            free.add(free_port())
        self.ports = dict(zip(_PORTS, free, strict=True))
        copy_deployment(folder)
        subprocess.run([folder / "deploy" / "cluster.sh", "localhost"], check=True, capture_output=True)
        self.services = composed(folder, "--profile", "cluster")
        balancing = folder / "deploy" / "haproxy.cfg"
        balancing.write_text(self._local(balancing.read_text()))
        self.station = Station(folder / "study")
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.station.__exit__()
        for name in self.processes.keys() - ROLES:
            with contextlib.suppress(ProcessLookupError):
                self.kill(name)

    def environment(self, name):
        given = {key: self._local(value) for key, value in self.services[name]["environment"].items()}
        return given | {DATABASE_URL: self._database_url} if DATABASE_URL in given else given

    def start(self, *names):
        with ThreadPoolExecutor() as pool:
            self.processes |= zip(names, pool.map(self._start, names), strict=True)

    def kill(self, name):
        os.killpg(self.processes[name].pid, signal.SIGKILL)
        self.processes[name].wait()

    def dial(self, **options):
        return self.station.dial(port=self.ports[5060], **options)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def _start(self, name):
        command = list(map(self._local, self.services[name]["command"]))
        if name in ROLES:
            return self.station.start(command[0], env=self.environment(name))
        local = {"RUNTIME_DIRECTORY": str(self.folder), "PATH": f"{os.environ['PATH']}:/usr/sbin"}
        with (self.folder / f"{name}.log").open("w") as log:
            return subprocess.Popen(
                command, env=self.environment(name) | local, stdout=log, stderr=log, start_new_session=True
            )

    def _local(self, text):
        text = re.sub(r"^https://localhost$", r"\g<0>:443", text)
        text = re.sub(r"^/deploy/", f"{self.folder}/deploy/", text)
        return re.sub(r"\b\d{3,4}\b", lambda port: str(self.ports.get(int(port[0]), port[0])), text)
