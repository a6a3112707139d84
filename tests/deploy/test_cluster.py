"""Two clients and two servers behind the real balancers, on PostgreSQL. The tests share them, in order."""

import contextlib
import http.client
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import time
from pathlib import Path

import psutil
import pytest
import soundfile
from websockets.sync.client import connect

from tests.rig.api import Api, sign_in_link
from tests.rig.arrangement import ROLES, Arrangement
from tests.rig.postgresql import PASSWORD as DATABASE_PASSWORD
from tests.rig.speech import CONFERENCE, PASSWORD, one_zero, silence, spoken, words
from tests.rig.station import certify, until, wozline
from wozline.audio.g711 import RATE
from wozline.wizard_ui.app import ROUTES
from wozline.wizard_ui.attempts import PER_VISITOR

STRANGER = "127.0.0.2"
AWAY_SECONDS = 30


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgresql):
    url = postgresql.new_database("wozline")
    with (
        Arrangement(tmp_path_factory.mktemp("cluster"), url) as cluster,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in cluster.environment("console").items():
            patch.setenv(name, value)
        for unneeded in ("grammar", "understanding"):
            shutil.rmtree(cluster.station.folder / unneeded)
        cluster.station.configure(mode="auto", translate_to=[], recognition={"threads": 1})
        cluster.station.configure(server=certify(cluster.station.folder))
        cluster.start(*ROLES)
        cluster.start("kamailio", "haproxy")
        until(lambda: len(clients_alive(cluster)) == 2)
        yield cluster
        print("".join(cluster.station.output), cluster.log("kamailio"), cluster.log("haproxy"))


def clients_alive(cluster):
    """The ports of those that Kamailio sends calls to."""
    command = ["/usr/sbin/kamcmd", "-s", f"unix:{cluster.folder}/kamailio_ctl", "dispatcher.list"]
    listed = subprocess.run(command, capture_output=True, text=True).stdout
    return re.findall(r"URI: sip:\S+:(\d+)\s+FLAGS: A", listed)


def client_of(cluster, call):
    def holds_it(name):
        with contextlib.suppress(psutil.NoSuchProcess):
            files = psutil.Process(cluster.processes[name].pid).open_files()
            return str(call.files.journal) in [file.path for file in files]

    (name,) = filter(holds_it, ("client-1", "client-2"))
    return name


def trust(cluster):
    return ssl.create_default_context(cafile=cluster.folder / "deploy" / "https.pem")


def https(cluster, path, body=None, *, port=8443, source="127.0.0.1", **headers):
    place = {"port": cluster.ports[port], "source_address": (source, 0)}
    with contextlib.closing(
        http.client.HTTPSConnection("localhost", context=trust(cluster), **place)
    ) as link:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        link.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        response = link.getresponse()
        response.body = response.read()
        return response


def sign_in(cluster):
    link = sign_in_link(cluster.station.study, "ada", "admin")
    origin = f"https://localhost:{cluster.ports[8443]}"
    assert link.startswith(origin)
    return https(cluster, "/api/session", {"link": link.rpartition("/")[2]}, Origin=origin)


def speak(call, speech, turn=1):
    call.say(silence(0.3) + spoken(speech[0]))
    call.wait_for("turn-ended", turn)


def edit(api, call, text, seen=0):
    return api("POST", f"/api/calls/{call.id}/turns/1/texts", {"it": {"text": text, "seen": seen}}).status


def test_each_role_passes_its_health_check(cluster):
    for name in ("client-2", "server-2", "console"):
        environment = cluster.environment(name)
        done = wozline("health", cluster.station.folder, environment["ROLES"], env=os.environ | environment)
        assert done.returncode == 0, done.stderr


def test_behind_https_cookies_origins_and_limits_hold(cluster):
    signed_in = sign_in(cluster)
    assert signed_in.status == 200
    assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(signed_in.headers["Set-Cookie"].split("; "))
    assert "max-age" in signed_in.headers["Strict-Transport-Security"]
    assert https(cluster, "/api/session", {"link": "x"}, Origin="https://example.org").status == 403
    assert [https(cluster, path).status for path in ("/hub", "/metrics", "/api/calls")] == [404, 401, 401]
    assert b"<html" in https(cluster, "/", port=443).body

    def guess(number, source):
        credentials = {"name": f"nobody{number}", "password": "wrong"}
        return https(cluster, "/api/session", credentials, source=source, X_Forwarded_For=f"192.0.2.{number}")

    assert [guess(number, STRANGER).status for number in range(PER_VISITOR + 1)] == [401] * PER_VISITOR + [
        429
    ]
    assert guess(99, "127.0.0.1").status == 401


def test_only_the_carrier_gets_through_and_either_side_can_hang_up(cluster):
    for port in (5060, 5070, 5072):
        assert cluster.station.caller(cluster.ports[port], host=STRANGER).dial() == 403
    leaving, declining = cluster.dial(), cluster.dial()
    declining.press("2")
    leaving.consent()
    leaving.hang_up()
    assert cluster.station.stored(leaving.id)["ending"] == "caller"
    assert declining.hung_up.wait(30)


def test_one_client_and_one_server_are_killed_under_live_calls(cluster):
    station, api, signed_in = cluster.station, Api(cluster.station.study, "bea"), sign_in(cluster)
    calls = {client_of(cluster, call): call for call in (cluster.dial(), cluster.dial())}
    cut, kept = calls["client-1"], calls["client-2"]
    with connect(
        f"wss://localhost:{cluster.ports[8443]}/api/live",
        ssl=trust(cluster),
        origin=station.study.console.url,
        subprotocols=[json.loads(signed_in.body)["csrf"]],
        additional_headers={"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]},
        proxy=None,
    ) as desk:
        unseen = {cut.id, kept.id}
        until(lambda: unseen.discard(json.loads(desk.recv(30)).get("call")) or not unseen)
    cut.consent()
    speak(cut, CONFERENCE)
    until(lambda: edit(api, cut, "Sono da solo.") == 200)
    kept.consent()
    kept.say(silence(0.3) + spoken(CONFERENCE[0]), wait=False)
    cut.say(spoken(PASSWORD[0]))

    cluster.kill("client-1")
    lasted = time.monotonic() - cut.answered_at
    cluster.kill("server-1")

    # Before the balancers have noticed. In turn, one of these is offered to the dead client first.
    new = [cluster.dial(), cluster.dial()]
    assert [client_of(cluster, call) for call in new] == ["client-2"] * 2
    new[0].consent()
    speak(new[0], PASSWORD)
    assert PASSWORD[1] <= words(new[0].wait_for("heard", seconds=120).hypothesis.text)
    assert https(cluster, "/", port=443).status == 200
    for call in (kept, *new):
        call.hang_up()
    stored = station.stored(cut.id, recognised=True, seconds=120)
    assert stored["status"] == "interrupted"
    assert soundfile.info(stored["caller_track"]).duration > lasted - 1
    assert one_zero(spoken(PASSWORD[0])[:-RATE]) in one_zero(cut.track("caller"))
    assert stored["turns"][0]["transcript"] == "Sono da solo."
    assert PASSWORD[1] <= words(stored["turns"][1]["recognised"])
    stored = station.stored(kept.id, recognised=True, seconds=120)
    assert stored["status"] == "completed"
    assert CONFERENCE[1] <= words(stored["turns"][0]["recognised"])


def test_calls_are_taken_while_postgresql_is_away_and_stored_afterwards(cluster, postgresql):
    station, api = cluster.station, Api(cluster.station.study, "bea")
    before = cluster.dial()
    before.consent()
    speak(before, CONFERENCE)
    until(lambda: edit(api, before, "Sono da solo.") == 200)

    postgresql.crash()
    back_at = time.monotonic() + AWAY_SECONDS
    try:
        assert edit(api, before, "Non salvato.", seen=1) == 503
        during = cluster.dial()
        during.consent()
        speak(during, PASSWORD)
        during.wait_for("heard", seconds=120)
        for call in (before, during):
            call.hang_up()
        # A client can also start meanwhile, and gets calls again.
        cluster.start("client-1")
        until(lambda: len(clients_alive(cluster)) == 2)
        late = [cluster.dial(), cluster.dial()]
        assert {client_of(cluster, call) for call in late} == {"client-1", "client-2"}
        for call in late:
            call.consent()
        time.sleep(max(0, back_at - time.monotonic()))
    finally:
        postgresql.start()

    for call in late:
        call.hang_up()
        assert station.stored(call.id)["status"] == "completed"
    assert station.stored(before.id)["turns"][0]["transcript"] == "Sono da solo."
    assert PASSWORD[1] <= words(station.stored(during.id, recognised=True)["turns"][0]["recognised"])
    assert one_zero(spoken(PASSWORD[0])) in one_zero(during.track("caller"))
    assert edit(api, during, "Nuova password.") == 200
    assert DATABASE_PASSWORD not in "".join(station.output)


def test_every_page_of_the_console_can_be_read_from_postgresql(cluster):
    api = Api(cluster.station.study, "ada", "admin")
    call = next(call["id"] for call in cluster.station.calls() if call["turns"])
    paths = [
        route.path.replace("{call}", call).replace("{number}", "1")
        for route in ROUTES
        if route.method == "GET"
    ]
    statuses = {path: api("GET", path).status for path in paths if "{" not in path}
    assert statuses[f"/api/calls/{call}"] == 200
    assert [path for path, status in statuses.items() if status >= 500] == []


def test_a_client_that_is_stopping_passes_calls_on_and_a_backup_holds_its_last(cluster, tmp_path):
    last = cluster.dial()
    last.consent()
    stopping = client_of(cluster, last)
    cluster.processes[stopping].send_signal(signal.SIGTERM)
    until(lambda: any("to end" in line for line in cluster.station.output))
    assert stopping not in [client_of(cluster, cluster.dial()) for _ in range(2)]
    last.say(spoken(PASSWORD[0]) + silence(1))

    assert wozline("backup", cluster.station.folder, tmp_path / "backup").returncode == 0
    on_sqlite = {name: value for name, value in os.environ.items() if "DATABASE" not in name}
    assert wozline("restore", tmp_path / "backup", tmp_path / "copy", env=on_sqlite).returncode == 0

    last.hang_up()
    assert cluster.processes[stopping].wait(60) == 0
    listed = wozline("calls", tmp_path / "copy", "--json", env=on_sqlite).stdout.splitlines()
    copies = {call["id"]: call for call in map(json.loads, listed)}
    assert copies.keys() == {call["id"] for call in cluster.station.calls()}
    track = Path(copies[last.id]["caller_track"]).read_bytes()
    assert one_zero(spoken(PASSWORD[0])) in one_zero(track)
