"""One station, watched as its operator would, while bad input arrives."""

import http.server
import json
import resource
import socket
import threading
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.rig.api import Api
from tests.rig.speech import PASSWORD, one_zero, silence, spoken, words
from tests.rig.station import Station, role_of, until, wozline
from wozline.config.secrets import hub_token
from wozline.protocol.framing import HEADER
from wozline.server.service import MAX_REQUEST_BYTES

HEADROOM = 400 << 20


class Inbox(http.server.BaseHTTPRequestHandler):
    """Fails once, as a webhook may."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.attempts += 1
        if self.server.attempts > 1:
            self.server.taken.append(message)
        self.send_response(204 if self.server.attempts > 1 else 500)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def webhook():
    with http.server.HTTPServer(("127.0.0.1", 0), Inbox) as server:
        server.attempts, server.taken = 0, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def station(tmp_path_factory, webhook):
    alarms = {"patience_seconds": 0, "minutes_per_day": 0.05, "free_gigabytes": 0.1}
    with Station(tmp_path_factory.mktemp("service") / "study", mode="auto", alarms=alarms) as station:
        address = f"http://127.0.0.1:{webhook.server_port}/a-secret-path"
        station.serve = station.start(env={"WOZLINE_ALARM_WEBHOOK": address, "WOZLINE_LOG": "json"})
        station.admin = Api(station.study, "anna", "admin")
        yield station
        print("".join(station.output))


def metrics(station):
    page = Api(station.study)("GET", "/metrics").body.decode()
    families = text_string_to_metric_families(page)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_call_shows_in_metrics_and_passes_the_budget_and_the_log_holds_nothing_of_it(station, webhook):
    call = station.dial()
    call.consent()
    call.say(silence(0.3) + spoken(PASSWORD[0]))
    heard = call.wait_for("heard", seconds=120).hypothesis.text
    assert metrics(station)[("wozline_calls_live",)] == 1
    call.hang_up()

    until(lambda: any(message["alarm"] == "budget" and message["raised"] for message in webhook.taken))
    assert "budget" in [alarm["name"] for alarm in station.admin("GET", "/api/alarms").body]
    until(lambda: metrics(station).get(("wozline_calls_ended_total", "caller")) == 1)
    figures = metrics(station)
    assert figures[("wozline_alarm", "budget")] == figures[("wozline_recognition_seconds_count",)] == 1
    assert figures[("wozline_server_up",)] == figures[("wozline_database_up",)] == 1

    log = [json.loads(line) for line in station.output if line.startswith("{")]
    assert {"call answered", "call ended"} <= {line["message"] for line in log if line.get("call") == call.id}
    assert PASSWORD[1] <= words(heard)
    for private in (*PASSWORD[1], "390655501234", "a-secret-path"):
        assert private not in "".join(station.output).lower()


def test_a_deaf_line_raises_an_alarm_that_outlasts_its_call_until_somebody_is_heard(station, webhook):
    def latest():
        return [message["raised"] for message in webhook.taken if message["alarm"] == "no-audio"]

    deaf = station.caller()
    deaf.muted = True
    station.dial(deaf).wait_for("alarm")
    deaf.hang_up()
    until(lambda: latest() == [True])
    station.dial().hang_up()
    until(lambda: latest() == [True, False])


def test_health_and_doctor_find_a_running_station_sound(station):
    assert Api(station.study)("GET", "/readyz").status == 200
    for role in ("client", "server", "console"):
        assert wozline("health", station.folder, role).returncode == 0
    doctor = wozline("doctor", station.folder)
    assert doctor.returncode == 0, doctor.stdout
    assert "running, and takes calls" in doctor.stdout
    assert f"the server at {station.study.server.authority} hears" in doctor.stdout


def frame(message):
    payload = json.dumps(message).encode()
    return HEADER.pack(b"J", len(payload)) + payload


def answer_to(port, sent, truncated=False):
    """All that comes back before the other side closes."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(sent)
        if truncated:
            connection.shutdown(socket.SHUT_WR)
        return b"".join(iter(lambda: connection.recv(65536), b""))


def closing_code(connecting, *messages):
    with pytest.raises(ConnectionClosed) as closed, connecting as websocket:
        for message in messages:
            websocket.send(message)
        while True:
            websocket.recv(30)
    return closed.value.rcvd and closed.value.rcvd.code


def test_bad_input_is_refused_under_a_memory_cap_while_a_call_goes_on(station):
    for process in (role_of(station.serve, role) for role in ("server", "console")):
        process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + HEADROOM,) * 2)
    roles = {role_of(station.serve, role).pid for role in ("client", "server", "console")}
    server, console = station.study.server.port, station.study.console
    hello, recognise = frame({"type": "hello", "version": 1}), frame({"type": "recognise", "language": "it"})
    call = station.dial()
    call.consent()

    with ExitStack() as stack:
        slow = [stack.enter_context(socket.create_connection(("127.0.0.1", server), 30)) for _ in range(200)]
        for connection in slow:
            connection.sendall(HEADER.pack(b"J", MAX_REQUEST_BYTES) + bytes(MAX_REQUEST_BYTES - 1))
        dawdler = stack.enter_context(socket.create_connection(("127.0.0.1", station.study.phone.port), 30))
        dawdler.sendall(b"GET / HTTP/1.1\r\nHo")
        call.say(silence(0.3) + spoken(PASSWORD[0]), wait=False)

        assert b"the limit is" in answer_to(server, hello + recognise + HEADER.pack(b"A", 2**32 - 1))
        assert b"must be a hello" in answer_to(server, recognise)
        assert b"refusal" not in answer_to(server, hello + recognise[:9], truncated=True)

        assert closing_code(station.admin.socket(), "x" * 5000) == 1009
        assert closing_code(station.admin.socket(), '{"kind": "ta') == 1008
        token = {"Authorization": f"Bearer {hub_token(station.study.data)}"}
        hub = connect(f"ws://{console.authority}/hub", additional_headers=token, proxy=None)
        not_its_call = json.dumps({"kind": "gone", "call": call.id})
        assert closing_code(hub, not_its_call, "[" * 100_000) == 1008

        signed = "".join(f"{name}: {value}\r\n" for name, value in station.admin.headers.items())
        for path in ("/api/takes", "/api/speakers?name=list.csv", "/api/session"):
            assert station.admin("POST", path, b"", Content_Length=str(2**40)).status == 413
            head = f"POST {path} HTTP/1.1\r\nHost: {console.authority}\r\n{signed}Content-Length: 99\r\n\r\n"
            assert b" 200 " not in answer_to(console.port, head.encode() + b"name\n", truncated=True)

        assert metrics(station)[("wozline_calls_live",)] == 1
        assert PASSWORD[1] <= words(call.wait_for("heard", seconds=120).hypothesis.text)
        assert b"too slowly" in b"".join(iter(lambda: slow[0].recv(4096), b""))
        assert dawdler.recv(4096) == b""

    call.hang_up()
    assert one_zero(spoken(PASSWORD[0])) in one_zero(call.track("caller"))
    assert roles == {role_of(station.serve, role).pid for role in ("client", "server", "console")}
