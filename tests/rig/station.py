"""A real station in processes of its own, run by the commands that users run."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import tomlkit

from tests.rig.caller import Caller
from tests.rig.ports import free_port
from wozline.audio.files import HEADER_SIZE
from wozline.config.study import load_study
from wozline.corpus.files import CallFiles
from wozline.corpus.listing import list_calls
from wozline.corpus.store import Corpus
from wozline.operations.starters import write_starter

WOZLINE = [sys.executable, "-m", "wozline"]


def wozline(*arguments, **options):
    return subprocess.run(
        [*WOZLINE, *map(str, arguments)], capture_output=True, text=True, timeout=280, **options
    )


def until(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.03)
    return value


def edit_toml(path, changes):
    def merge(table, changes):
        for key, value in changes.items():
            if isinstance(value, dict) and key in table:
                merge(table[key], value)
            else:
                table[key] = value

    document = tomlkit.parse(path.read_text("utf-8"))
    merge(document, changes)
    path.write_text(tomlkit.dumps(document), "utf-8")


def certify(folder):
    """A self-signed certificate in the folder, and the settings that name it."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return {"certificate": "cert.pem", "key": "key.pem"}


def role_of(serve, name):
    """The process that `serve` runs a role in."""
    for child in psutil.Process(serve.pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if name in child.cmdline():
                return child
    return None


class StationCall(Caller):
    """A caller who can also look at what the station has stored of their call."""

    files: CallFiles

    @property
    def id(self):
        return self.files.call

    def entries(self, kind=None):
        return [entry for entry in self.files.entries() if kind in (None, entry.kind)]

    def prompts(self):
        return [entry.prompt for entry in self.entries("prompt")]

    def wait_for(self, kind, count=1, seconds=30):
        until(lambda: len(self.entries(kind)) >= count, seconds)
        return self.entries(kind)[count - 1]

    def consent(self):
        self.press("1")
        self.wait_for("consented")

    def wait_until_prompted(self, prompt):
        """Until that prompt is the last one played, and is over."""
        until(
            lambda: (
                self.prompts()[-1:] == [prompt] and len(self.entries("prompt-ended")) == len(self.prompts())
            )
        )

    def track(self, name):
        return self.files.track(name).read_bytes()[HEADER_SIZE:]


class Station:
    """The hotel study on free ports. Keyword arguments are merged into its study.toml."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.output = []
        self._processes, self._callers = [], []
        self._dialling = threading.Lock()
        write_starter(self.folder)
        self.configure(**{role: {"port": free_port()} for role in ("sip", "console", "server", "phone")})
        self.configure(**settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for caller in self._callers:
            caller.close()
        self.kill()

    def configure(self, **settings):
        edit_toml(self.folder / "study.toml", settings)
        self.study = load_study(self.folder)

    def start(self, command="serve", *options, env=None):
        """Run `serve`, or one role, until it says that it is ready."""
        process = subprocess.Popen(
            [*WOZLINE, command, self.folder, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            env=os.environ | (env or {}),
        )
        self._processes.append(process)
        ready = threading.Event()

        def read():
            with process.stdout:
                for line in process.stdout:
                    self.output.append(line)
                    if line.startswith("ready"):
                        ready.set()

        threading.Thread(target=read, daemon=True).start()
        until(lambda: ready.is_set() or process.poll() is not None, 280)
        assert ready.is_set(), "".join(self.output)
        return process

    def kill(self):
        while self._processes:
            process = self._processes.pop()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def caller(self, port=None, **options):
        self._callers.append(StationCall(port or self.study.sip.port, **options))
        return self._callers[-1]

    def dial(self, caller=None, **options):
        """A call that has been answered, and is hearing the opening."""
        caller = caller or self.caller(**options)
        with self._dialling:
            before = set(self.study.data.glob("calls/*"))
            assert caller.dial() == 200
            (folder,) = set(self.study.data.glob("calls/*")) - before
        caller.files = CallFiles(self.study.data, folder.name)
        return caller

    def calls(self):
        corpus = Corpus(self.study)
        try:
            return list(list_calls(corpus))
        finally:
            corpus.engine.dispose()

    def stored(self, call_id=None, *, recognised=False, seconds=60):
        """The call, or else the latest, once it is over and in the database."""

        def settled():
            for call in reversed(self.calls()):
                if call_id in (None, call["id"]):
                    waiting = recognised and any(turn["transcript"] is None for turn in call["turns"])
                    return call["status"] != "live" and not waiting and call
            return None

        return until(lambda: settled() or time.sleep(0.2), seconds)
