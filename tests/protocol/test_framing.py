import asyncio
import json
import socket
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wozline.protocol.framing import HEADER, MAX_FRAME_BYTES, Connection, ProtocolError
from wozline.protocol.requests import End, Message, Translate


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


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just("it"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=6,
)
MESSAGES = st.fixed_dictionaries(
    {"type": st.sampled_from([kind.model_fields["type"].default for kind in get_args(Message)])},
    optional={field: VALUES for kind in get_args(Message) for field in kind.model_fields if field != "type"},
)
PAYLOADS = st.binary(max_size=20) | MESSAGES.map(lambda message: json.dumps(message).encode())
FRAMES = st.builds(
    lambda kind, payload, slack: HEADER.pack(kind, (len(payload) + slack) % 2**32) + payload,
    st.sampled_from([b"J", b"J", b"A", b"\0"]),
    PAYLOADS | st.just(b"[" * 5000),
    st.sampled_from([0, 0, 0, -1, 1, 2**31]),
)


@given(st.lists(FRAMES, max_size=3))
def test_any_stream_gives_messages_and_then_a_named_fault_or_a_closed_connection(frames):
    async def read_all():
        reader = asyncio.StreamReader()
        reader.feed_data(b"".join(frames))
        reader.feed_eof()
        connection = Connection(reader, None, 1)
        while True:
            assert isinstance(await connection.receive(), Message | bytes)

    with pytest.raises((ProtocolError, ConnectionResetError)):
        asyncio.run(read_all())
