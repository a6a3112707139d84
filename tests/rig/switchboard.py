"""A study's real lines, opened in this process with a stand-in for the station behind them."""

import asyncio
import contextlib
import importlib.util
import os
import queue
import threading
from concurrent.futures import Future
from unittest import mock

import pytest

from tests.rig.caller import Caller
from tests.rig.carriers import AUTH_TOKEN, EVERY_LINE, Asterisk, Browser, Twilio
from tests.rig.ports import free_port
from tests.rig.speech import one_zero
from tests.rig.station import Station, until
from wozline.audio.g711 import SILENCE
from wozline.client.lines.choice import chosen_lines

NEEDS_PJSUA2 = pytest.mark.skipif(
    not importlib.util.find_spec("pjsua2"),
    reason="the pjsua2-python wheel exists for Python 3.11 and 3.12 only",
)
PJSUA2 = pytest.param("pjsua2", marks=NEEDS_PJSUA2)
STACKS = ["baresip", PJSUA2]
PASSWORD = "right horse"
SECRETS = {"WOZLINE_TWILIO_TOKEN": AUTH_TOKEN, "WOZLINE_SIP_PASSWORD": PASSWORD}


def audible(ulaw):
    return one_zero(ulaw).replace(SILENCE, b"")


def every_line(**sip):
    return EVERY_LINE | {"audiosocket": {"enabled": True, "port": free_port()}, "sip": sip}


def peer_of(line, study, **options):
    kind, port = {
        "audiosocket": (Asterisk, study.audiosocket.port),
        "browser": (Browser, study.phone.port),
        "twilio": (Twilio, study.phone.port),
    }.get(line, (line if callable(line) else Caller, study.sip.port))
    return kind(options.pop("port", port), **options)


def assert_audio_passes(caller, call, byte=b"\x20"):
    call.send(byte * 800)
    caller.say(byte * 800)
    until(lambda: byte * 160 in call.audio and byte * 160 in caller.heard)


class Answered:
    """The station's end of a call. `audio` and `keys` are all that the line has delivered."""

    def __init__(self, connection):
        self.connection = connection
        self.audio = bytearray()
        self.keys = connection.keys
        self.over = threading.Event()
        self._loop = asyncio.get_running_loop()

    def send(self, ulaw):
        self._loop.call_soon_threadsafe(self.connection.send, ulaw)

    def clear(self):
        self._loop.call_soon_threadsafe(self.connection.clear)

    def hang_up(self):
        asyncio.run_coroutine_threadsafe(self.connection.hang_up(), self._loop).result(30)

    async def carry(self):
        while not self.connection.closed:
            await asyncio.sleep(0.02)
            self.audio += self.connection.receive()
        await self.connection.hang_up()
        self.over.set()


class Switchboard:
    """Keyword arguments are merged into the hotel's study.toml."""

    def __init__(self, folder, **settings):
        self.study = Station(folder, **settings).study
        self.busy = False
        self.registered = []
        self.answered = queue.Queue()
        self._peers, self._tasks = [], []

    def __enter__(self):
        opened = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(opened)], daemon=True)
        with mock.patch.dict(os.environ, SECRETS):
            self._thread.start()
            self._stop = opened.result(60)
        return self

    def __exit__(self, *_):
        self.end_calls()
        self._stop()
        self._thread.join(30)
        assert not self._thread.is_alive()

    def peer(self, line="sip", **options):
        """`line` is a line's name, or a class of SIP caller."""
        self._peers.append(peer_of(line, self.study, **options))
        return self._peers[-1]

    def call(self, line="sip", **options):
        """Both ends of an answered call."""
        peer = self.peer(line, **options)
        assert peer.dial() == 200
        return peer, self.answered.get(timeout=30)

    def end_calls(self):
        while self._peers:
            peer = self._peers.pop()
            peer.hang_up()
            peer.close()

    def ring(self, connection):
        self._tasks.append(asyncio.create_task(connection.refuse() if self.busy else self._take(connection)))

    def registration(self, up):
        self.registered.append(up)

    async def _take(self, connection):
        await connection.answer()
        call = Answered(connection)
        if not connection.closed:
            self.answered.put(call)
        await call.carry()

    async def _run(self, opened):
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        try:
            async with contextlib.AsyncExitStack() as lines:
                for line in chosen_lines(self.study):
                    await lines.enter_async_context(line.open(self))
                opened.set_result(lambda: loop.call_soon_threadsafe(stop.set))
                await stop.wait()
                for task in self._tasks:
                    task.cancel()
        except Exception as error:
            opened.set_exception(error)
