"""Trying each part that a call needs, whether the station is running or not."""

import asyncio
import contextlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import false, func, select, text, update
from sqlalchemy.exc import DBAPIError

from wozline.audio import g711
from wozline.client.lines.choice import chosen_lines
from wozline.client.lines.line import Connection
from wozline.client.services import Tasks
from wozline.config.study import Study, load_study
from wozline.corpus.files import TRACKS
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.dialog.repertoire import load_repertoire
from wozline.errors import WozlineError
from wozline.operations import health
from wozline.operations.checking import find_faults
from wozline.protocol.stub import ServerUnavailable
from wozline.server.transcribing import transcribe
from wozline.server.voices import Voices
from wozline.translation import first_use
from wozline.translation.material import Material

_REGISTRATION_SECONDS = 8
_SLOWEST_SYNC_SECONDS = 1


@dataclass(frozen=True)
class Finding:
    part: str
    sound: bool
    text: str  # what was found, and for a fault how to mend it


def examine(folder: Path) -> Iterator[Finding]:
    faults = find_faults(folder)
    yield Finding("study", not faults, "\n".join(faults) or "no faults")
    try:
        study = load_study(folder)
    except WozlineError:
        return
    parts: dict[str, Callable[[Study], str]] = {
        "disk": _disk,
        "database": _database,
        "line": _line,
        "recognition": _recognition,
        "translation": _translation,
        "voice": _voice,
    }
    for part, attempt in parts.items():
        try:
            yield Finding(part, True, attempt(study))
        except WozlineError as error:
            yield Finding(part, False, str(error))


def _disk(study: Study) -> str:
    try:
        study.data.mkdir(mode=0o700, exist_ok=True)
        started = time.monotonic()
        with tempfile.TemporaryFile(dir=study.data, buffering=0) as file:
            file.write(bytes(1 << 16))
            os.fsync(file.fileno())
        seconds = time.monotonic() - started
    except OSError as error:
        raise WozlineError(
            f"{study.data} cannot be written: {error.strerror}. Free some room, or run wozline as its owner."
        ) from None
    if stat.S_IMODE(study.data.stat().st_mode) & 0o077:
        raise WozlineError(f"Other users can open the recordings. Run: chmod 700 {study.data}")
    free = shutil.disk_usage(study.data).free
    room = f"{free / 1e9:.1f} GB free, for {free / len(TRACKS) / g711.RATE / 3600:,.0f} hours of calls"
    if free / 1e9 < study.alarms.free_gigabytes:
        raise WozlineError(f"Only {room}. Move exports and backups away, or enlarge the disk.")
    if seconds > _SLOWEST_SYNC_SECONDS:
        raise WozlineError(
            f"A write took {seconds:.1f} s, so a power cut would lose more. Use a faster disk."
        )
    return room


def _database(study: Study) -> str:
    try:
        corpus = Corpus(study)
        with corpus.writing() as session:
            session.execute(update(Call).where(false()).values(pilot=False))
        with corpus.reading() as session:
            calls = session.scalar(select(func.count()).select_from(Call))
            sqlite = corpus.engine.name == "sqlite"
            if sqlite and (verdict := session.scalar(text("PRAGMA quick_check(1)"))) != "ok":
                raise WozlineError(f"It is damaged: {verdict}")
    except (DBAPIError, WozlineError) as error:
        raise WozlineError(
            f"{getattr(error, 'orig', error)}\nStart the database or close what holds it locked. "
            "If it is damaged, `wozline restore` a backup."
        ) from None
    return f"{corpus.name} takes writes, and holds {calls:,} calls"


def _line(study: Study) -> str:
    try:
        health.require_sip(study.sip)
    except WozlineError:
        return asyncio.run(_open_lines(study))
    try:
        ready = health.http_status(study, study.console, "/readyz") == 200
    except WozlineError:
        raise WozlineError(
            f"A line answers at {study.sip.uri}, but this study's console does not. "
            "Start `wozline console`, or if that line is another program's, change sip.port."
        ) from None
    if not ready:
        raise WozlineError(
            "It is running, but full, stopping or not registered. The client's log says which."
        )
    return f"running, and takes calls at {study.sip.uri}"


class _Trial:
    """A switchboard that turns away whoever calls in these few seconds."""

    def __init__(self) -> None:
        self.registered = asyncio.Event()
        self._tasks = Tasks()

    def ring(self, connection: Connection) -> None:
        self._tasks.start(connection.refuse())

    def registration(self, up: bool) -> None:
        if up:
            self.registered.set()


async def _open_lines(study: Study) -> str:
    trial, provider = _Trial(), study.sip.provider
    async with contextlib.AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(_REGISTRATION_SECONDS if provider else None):
                opened = [await stack.enter_async_context(line.open(trial)) for line in chosen_lines(study)]
                if provider:
                    await trial.registered.wait()
        except TimeoutError:
            raise WozlineError(
                "The provider does not answer. Check sip.provider, and that the firewall lets SIP through."
            ) from None
    return f"not running, but can {'register and ' if provider else ''}take calls at {' and '.join(opened)}"


def _recognition(study: Study) -> str:
    """The study's longest prompt is the one piece of speech that every study has."""
    ulaw = max(load_repertoire(study.folder).catalogue.audio.values(), key=len)[: 10 * g711.RATE]
    try:
        heard = asyncio.run(study.server_stub().recognise(ulaw, study.language)).text
        who = f"the server at {study.server.authority}"
    except ServerUnavailable:
        texts: list[str] = []
        asyncio.run(transcribe([ulaw], study.language, study.recognition, texts.append, study.folder))
        heard, who = texts[0], f"no server is running, but {study.recognition.model}"
    if not heard:
        raise WozlineError(
            f"{who} hears nothing in a prompt. Check recognition.model, and the prompts' audio."
        )
    return f'{who} hears a prompt as "{heard[:60]}"'


def _translation(study: Study) -> str:
    material = Material(study)
    for languages in material.routes:
        for engine in material.outside_engines(languages):
            engine.check()
    states = {
        first_use.task_of(pair): "ready" if first_use.existing_model(material, pair) else "not built yet"
        for pair in material.learned
    }
    return ", ".join(f"{task} {state}" for task, state in states.items()) or "no learned model is asked for"


def _voice(study: Study) -> str:
    ulaw = Voices(study.voices, study.folder).speak("1 2 3", study.language)
    return f"counts to three in {len(ulaw) / g711.RATE:.1f} s"
