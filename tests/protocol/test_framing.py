import asyncio
import socket

import pytest

from wozline.protocol.framing import HEADER, MAX_FRAME_BYTES, Connection, ProtocolError
from wozline.protocol.requests import End, Translate


@pytest.fixture
async def ends():
    near, far = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]
    yield Connection(*near, 1), far[1], Connection(*far, 1)
    near[1].close()
    far[1].close()


async def test_message_arrives_as_it_was_sent(ends):
    near, _, far = ends
    message = Translate(text='È "già" l’una?\n', source="it", target="en")
    await far.send(message)
    assert await near.receive() == message


async def test_audio_longer_than_a_frame_is_split(ends):
    near, _, far = ends
    audio = bytes(range(256)) * 5000
    sending = asyncio.create_task(far.send(audio))
    assert await near.receive() + await near.receive() == audio
    await sending


async def test_frame_may_come_a_byte_at_a_time(ends):
    near, raw, _ = ends
    receiving = asyncio.create_task(near.receive())
    for byte in HEADER.pack(b"J", 14) + b'{"type":"end"}':
        raw.write(bytes([byte]))
        await asyncio.sleep(0)
    assert await receiving == End()


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"GET / HTTP/1.1\r\n", "kind"),
        (HEADER.pack(b"A", MAX_FRAME_BYTES + 1), "limit"),
        (HEADER.pack(b"J", 2) + b"\xff{", "JSON"),
        (HEADER.pack(b"J", 15) + b'{"type":"sing"}', "sing"),
        (HEADER.pack(b"J", 20) + b'{"type":"recognise"}', "language"),
    ],
)
async def test_broken_frame_is_named(ends, sent, cause):
    near, raw, _ = ends
    raw.write(sent)
    with pytest.raises(ProtocolError, match=cause):
        await near.receive()
