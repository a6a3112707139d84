"""The stub against servers that misbehave. tests/server/test_service.py has it against the real one."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from tests.rig.ports import free_port
from wozline.errors import WozlineError
from wozline.protocol.framing import Connection
from wozline.protocol.hypothesis import Hypothesis
from wozline.protocol.requests import VERSION, End, Greeting, Recognised, Refusal, Working
from wozline.protocol.stub import ServerStub, ServerUnavailable

FIRST = Recognised(hypothesis=Hypothesis(model="first"))


@asynccontextmanager
async def scripted(*answers, then_hangs=False, received=None):
    """A server that greets, reads the hello and the request, and answers. A number is a wait."""

    async def serve(reader, writer):
        connection = Connection(reader, writer, 5)
        await connection.send(Greeting(version=VERSION, challenge="challenge"))
        ([] if received is None else received).extend([await connection.receive() for _ in range(2)])
        for answer in answers:
            await (asyncio.sleep(answer) if isinstance(answer, float) else connection.send(answer))
        if not then_hangs:
            writer.write_eof()
        await connection.closed_by_peer()
        connection.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield ServerStub("127.0.0.1", server.sockets[0].getsockname()[1], "open sesame", patience=1)


async def test_nothing_listening_is_unavailable():
    with pytest.raises(ServerUnavailable, match=r"127\.0\.0\.1"):
        await ServerStub("127.0.0.1", free_port()).translate("ciao", "it", "en")


@pytest.mark.parametrize("hangs", [False, True])
async def test_server_that_dies_or_hangs_is_unavailable(hangs):
    async with scripted(then_hangs=hangs) as stub:
        with pytest.raises(ServerUnavailable):
            await stub.recognise(b"\xff" * 800, "it")


async def test_slow_server_is_waited_for_while_it_says_that_it_works():
    async with scripted(*[0.2, Working()] * 7, FIRST, End()) as stub:
        assert await stub.recognise(b"", "it") == FIRST.hypothesis


async def test_first_hypothesis_stands_if_the_server_dies_before_the_second():
    async with scripted(FIRST) as stub:
        assert await stub.recognise(b"", "it") == FIRST.hypothesis


async def test_speech_cut_off_by_a_dying_server_is_not_returned():
    async with scripted(b"half a sentence") as stub:
        with pytest.raises(ServerUnavailable):
            await stub.synthesise("Buongiorno", "it")


@pytest.mark.parametrize(("retry", "kind"), [(True, ServerUnavailable), (False, WozlineError)])
async def test_refusal_says_whether_to_try_again(retry, kind):
    async with scripted(Refusal(reason="its reason", retry=retry)) as stub:
        with pytest.raises(WozlineError, match="its reason") as raised:
            await stub.translate("ciao", "it", "en")
    assert raised.type is kind


async def test_secret_is_never_sent():
    received = []
    async with scripted(End(), received=received) as stub:
        await stub.translate("ciao", "it", "en")
    assert received[0].proof
    assert "sesame" not in repr([received, stub])


async def test_fault_in_the_audio_source_is_not_blamed_on_the_server():
    async def audio():
        yield b"\xff"
        raise KeyError("the source's own")

    async with scripted(then_hangs=True) as stub:
        with pytest.raises(KeyError):
            await stub.recognise(audio(), "it")


async def test_overlong_text_is_refused_without_repeating_it():
    with pytest.raises(WozlineError, match="at most 2000") as raised:
        await ServerStub("127.0.0.1", free_port()).synthesise("Rossi " * 400, "it")
    assert "Rossi" not in str(raised.value)


def test_stub_imports_no_numeric_library():
    check = "import sys, wozline.protocol.stub; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
