"""Bad input on AudioSocket and on the WebSockets, while another call goes on."""

import contextlib
import json
import socket
import uuid

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.rig.station import until
from tests.rig.switchboard import Switchboard, every_line
from wozline.client.lines import audiosocket, browser, twilio
from wozline.errors import WozlineError

UUID = b"\x01\x00\x10" + uuid.uuid4().bytes
# WebSocket frames, masked with zeros.
HALF_A_FRAME = b"\x81\xfe\x01\x00" + bytes(4) + b"{" * 100
HEADER_OF_A_GIGABYTE = b"\x82\xff" + (2**30).to_bytes(8) + bytes(4)
STRAY_CONTINUATION = b"\x80\x81" + bytes(4) + b"1"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    settings = every_line()
    settings["audiosocket"]["allow"] = ["127.0.0.1"]
    with Switchboard(tmp_path_factory.mktemp("streams"), **settings) as switchboard:
        yield switchboard, *switchboard.call("audiosocket")


@pytest.fixture
def switchboard(opened, caplog):
    switchboard, bystander, their_call = opened
    yield switchboard
    assert [record for record in caplog.get_records("call") if record.exc_info] == []
    while not switchboard.answered.empty():
        switchboard.answered.get()
    before = their_call.audio.count(b"\x20")
    bystander.say(b"\x20" * 160)
    until(lambda: their_call.audio.count(b"\x20") == before + 160)


@pytest.fixture
def impatient(monkeypatch):
    for module, name in [
        (audiosocket, "PATIENCE"),
        (twilio, "PATIENCE"),
        (twilio, "DEAD"),
        (browser, "DEAD"),
    ]:
        monkeypatch.setattr(module, f"{name}_SECONDS", 0.5)


def drained(link):
    """Returns once the station has closed the connection."""
    link.settimeout(4)  # less than the station's patience, so that a timeout does not pass for a refusal
    with contextlib.suppress(ConnectionError):
        for _ in range(400):
            if not link.recv(65536):
                return
        pytest.fail("the connection was left open")


def closing_code(link):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            link.recv(4)
    return closed.value.rcvd.code


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"\x10\x00\x02ab", "first message is not a UUID"),
        (b"\x01\x00\x02ab", "first message is not a UUID"),
        (b"GET / HTTP/1.1\r\n", "the limit is 4096"),
        (UUID + UUID, "kind 0x01"),
        (UUID + b"\x10\xff\xff", "the limit is 4096"),
        (UUID + b"\x10\x00\x03abc", "3 bytes"),
        (UUID + b"\x12\x00\x02ab", "/c(slin)"),
        (UUID + (b"\x10\x10\x00" + bytes(4096)) * 60, "faster than speech"),
        (UUID + b"\x10\x00\x00" * 2000, "too many messages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_audiosocket_refuses_at_once_and_logs_why(switchboard, caplog, sent, cause):
    link = switchboard.peer("audiosocket").link
    with contextlib.suppress(ConnectionError):
        link.sendall(sent)
    drained(link)
    assert cause in caplog.text


@pytest.mark.parametrize("sent", [b"", UUID + b"\x10\x01\x40half"], ids=["mute", "stalled"])
def test_audiosocket_does_not_wait_for_a_slow_peer(switchboard, impatient, caplog, sent):
    link = switchboard.peer("audiosocket").link
    link.sendall(sent)
    drained(link)
    assert "too slow" in caplog.text


def test_audiosocket_keeps_what_came_before_a_truncated_message(switchboard):
    asterisk = switchboard.peer("audiosocket")
    asterisk.muted = True
    asterisk.dial()
    call = switchboard.answered.get(timeout=30)
    until(lambda: len(asterisk.heard) >= 800)  # silence, without which Asterisk would drop the call
    asterisk.link.sendall(b"\x03\x00\x01f\x10\x00\x04\x00\x10\x00\x10\x10\x01\x40half")
    asterisk.link.shutdown(socket.SHUT_WR)
    assert call.over.wait(30)
    assert (len(call.audio), call.keys) == (2, [])


def test_audiosocket_takes_no_call_from_an_unlisted_address(switchboard):
    link = switchboard.peer("audiosocket", host="127.0.0.2").link
    with contextlib.suppress(ConnectionError):
        link.sendall(UUID)
    drained(link)
    assert switchboard.answered.empty()


@pytest.mark.parametrize("line", ["browser", "twilio"])
@pytest.mark.parametrize(
    ("frame", "code"), [(HEADER_OF_A_GIGABYTE, 1009), (STRAY_CONTINUATION, 1002)], ids=["oversized", "stray"]
)
def test_a_broken_websocket_frame_ends_its_call(switchboard, line, frame, code):
    caller, call = switchboard.call(line)
    with caller.link.protocol_mutex:
        caller.link.socket.sendall(frame)
    assert call.over.wait(4) and caller.hung_up.wait(4)
    assert until(lambda: caller.link.close_code) == code


@pytest.mark.parametrize("line", ["browser", "twilio"])
@pytest.mark.parametrize("cut", [False, True], ids=["stalled", "truncated"])
def test_half_a_websocket_frame_ends_its_call(switchboard, impatient, line, cut):
    caller = switchboard.peer(line)
    caller.muted = True
    caller.dial()
    call = switchboard.answered.get(timeout=30)
    caller.link.socket.sendall(HALF_A_FRAME)
    if cut:
        caller.link.socket.shutdown(socket.SHUT_WR)
    assert call.over.wait(4) and caller.hung_up.wait(4)


@pytest.mark.parametrize(
    "message",
    [
        '{"event": "media", "media": {"chunk": "1", "payl',
        "[" * 4000,
        json.dumps({"event": "media", "media": {"chunk": "9999", "payload": "not base64!"}}),
        json.dumps({"event": "media", "media": {"chunk": "1", "payload": "////"}}),
        json.dumps({"event": "start"}),
        json.dumps({"event": "dtmf", "dtmf": {"digit": "12"}}),
    ],
    ids=["truncated", "nested", "no base64", "old chunk", "second start", "no key"],
)
def test_what_twilio_would_not_send_ends_its_call(switchboard, message):
    caller, call = switchboard.call("twilio")
    until(lambda: call.audio)
    caller.link.send(message)
    assert call.over.wait(4)
    assert until(lambda: caller.link.close_code) == 1008


def test_twilio_may_send_events_that_the_station_does_not_use(switchboard):
    caller, call = switchboard.call("twilio")
    caller.send("mark", name="any")
    caller.send("invented-later")
    caller.press("5")
    until(lambda: call.keys == ["5"])


def test_only_a_fresh_webhook_that_twilio_signed_rings(switchboard):
    caller = switchboard.peer("twilio")
    assert caller.webhook(auth_token="another")[0] == 403
    assert caller.webhook(CallSid="CAother")[0] == 403
    assert caller.webhook(Padding="x" * 20000)[0] == 413
    with pytest.raises(InvalidStatus, match="403"):
        caller.open_stream()
    assert caller.dial() == 200
    assert caller.webhook()[0] == 409


def test_a_slow_webhook_is_given_up(switchboard, impatient):
    with socket.create_connection(("127.0.0.1", switchboard.study.phone.port), timeout=4) as link:
        link.sendall(b"POST /twilio/voice HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nCallSid=")
        assert link.recv(12) == b"HTTP/1.1 408"


def test_a_stream_needs_its_calls_unused_token_first_and_soon(switchboard, monkeypatch):
    first, _ = switchboard.call("twilio")
    second, other = switchboard.peer("twilio"), switchboard.peer("twilio")
    assert second.ring()
    other.call_sid = first.call_sid
    for other.parameters in (first.parameters, {"token": "guessed"}, {}):
        other.open_stream()
        other.start()
        assert closing_code(other.link) == 1008
    other.open_stream()
    other.press("1")
    assert closing_code(other.link) == 1008
    with monkeypatch.context() as patch:
        patch.setattr(twilio, "PATIENCE_SECONDS", 0.5)
        other.open_stream()
        assert closing_code(other.link) == 1008
    assert switchboard.answered.empty()
    second.open_stream()
    second.start()
    assert switchboard.answered.get(timeout=30).connection.call_sid == second.call_sid


def test_carriers_are_off_until_set_and_refuse_unsafe_settings(station):
    assert not (station.study.audiosocket.enabled or station.study.twilio.enabled)
    with pytest.raises(WozlineError, match="List Asterisk's addresses under allow"):
        station.configure(audiosocket={"enabled": True, "host": "192.0.2.10"})
    with pytest.raises(WozlineError, match="public_url"):
        station.configure(audiosocket={"enabled": False}, twilio={"enabled": True})
