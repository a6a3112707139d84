import json
import re
import socket
import sqlite3
from contextlib import closing

import pytest
from aiohttp.test_utils import TestClient, TestServer
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.rig.api import Api, sign_in_link
from tests.rig.station import Station, wozline
from wozline.corpus.accounts import ROLES, first_sign_in_link, set_password
from wozline.corpus.store import Corpus
from wozline.wizard_ui.app import ROUTES, build_app
from wozline.wizard_ui.console import Console

PASSWORD = "correct horse battery"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("access") / "study") as station:
        station.start("console")
        sign_in_link(station.study, "root", "admin")
        yield station.study
        assert "Traceback" not in "".join(station.output), "".join(station.output)


def path_of(route):
    return re.sub(r"\{.*?\}", "1", route.path)


def with_password(study, name):
    api = Api(study, name)
    assert api("POST", "/api/session/password", {"new": PASSWORD}).status == 200
    return api


def closing_code(websocket):
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(200):
            websocket.recv(10)
    return closed.value.rcvd.code


def test_only_files_monitoring_signing_in_and_the_hub_bypass_the_role_check(study):
    served = {(route.method, route.resource.canonical) for route in build_app(Console(study)).router.routes()}
    declared = {(route.method, re.sub(r":.*?\}", "}", route.path)) for route in ROUTES}
    unchecked = {(method, path) for method, path in served - declared if method != "HEAD"}
    files = {("GET", path) for path in ("/", "/static", "/web", "/healthz", "/readyz", "/metrics")}
    assert unchecked == files | {("GET", "/hub"), ("POST", "/api/session")}


async def test_metrics_behind_a_proxy_need_their_token(study, monkeypatch):
    public = study.console.model_copy(update={"public_url": "https://desk.example.org"})
    app = build_app(Console(study.model_copy(update={"console": public})))
    async with TestClient(TestServer(app)) as client:
        assert (await client.get("/metrics")).status == 403
        monkeypatch.setenv("WOZLINE_METRICS_TOKEN", "a token")
        assert (await client.get("/metrics", headers={"Authorization": "Bearer another"})).status == 401
        assert (await client.get("/metrics", headers={"Authorization": "Bearer a token"})).status == 200


def test_every_route_needs_a_session(study):
    assert {Api(study)(route.method, path_of(route)).status for route in ROUTES} == {401}


@pytest.mark.parametrize("role", ["wizard", "transcriber"])
def test_every_route_refuses_the_roles_that_it_does_not_name(study, role):
    api = Api(study, f"a-{role}", role)
    assert all(route.roles and set(route.roles) <= set(ROLES) for route in ROUTES)
    assert {api(route.method, path_of(route)).status for route in ROUTES if role not in route.roles} == {403}
    assert api("GET", "/api/accounts").status == api("PUT", "/api/prompts/yes").status == 403
    assert api("GET", "/api/calls").status == 200


def test_every_change_needs_the_csrf_token_and_the_consoles_origin(study):
    api = Api(study, "root")
    for route in (route for route in ROUTES if route.method != "GET"):
        assert api(route.method, path_of(route), X_CSRF_Token="").status == 403
        assert api(route.method, path_of(route), Origin="https://other.example").status == 403
    assert api("GET", "/api/session", Host="rebound.example").status == 421


@pytest.mark.parametrize("fault", [{"origin": "https://other.example"}, {"subprotocols": None}])
def test_the_websocket_needs_them_too(study, fault):
    with pytest.raises(InvalidStatus, match="403"):
        Api(study, "anna").socket(**fault)


def test_the_hub_needs_its_token(study):
    with pytest.raises(InvalidStatus, match="401"):
        connect(
            f"ws://{study.console.authority}/hub", proxy=None, additional_headers={"Authorization": "Bearer"}
        )


def test_a_link_works_once_and_is_not_a_session(study):
    token = sign_in_link(study, "once").rpartition("/")[2]
    assert Api(study)("GET", "/api/session", Cookie=f"wozline-{study.console.port}={token}").status == 401
    first = Api(study)("POST", "/api/session", {"link": token})
    assert first.body["user"]["name"] == "once"
    assert {"HttpOnly", "SameSite=Strict"} <= set(first.headers["Set-Cookie"].split("; "))
    assert Api(study)("POST", "/api/session", {"link": token}).status == 401


def test_links_and_sessions_expire(study):
    api = Api(study, "late")
    token = sign_in_link(study, "late").rpartition("/")[2]
    with closing(sqlite3.connect(study.data / "corpus.sqlite")) as database, database:
        database.execute("UPDATE tickets SET expires_at = '2020-01-01 00:00:00' WHERE account_name = 'late'")
    assert api("GET", "/api/session").status == 401
    assert api("POST", "/api/session", {"link": token}).status == 401


def test_passwords_are_hashed_and_guesses_limited(study):
    with_password(study, "guarded")
    stored = b"".join(path.read_bytes() for path in study.data.glob("corpus.sqlite*"))
    assert b"$argon2id$" in stored and PASSWORD.encode() not in stored

    def attempt(password):
        return Api(study)("POST", "/api/session", {"name": " Guarded", "password": password}).status

    assert attempt(PASSWORD) == 200
    assert [attempt("wrong") for _ in range(5)] == [401] * 5
    assert attempt(PASSWORD) == 429


def test_an_account_without_a_password_cannot_be_signed_in_to(study):
    assert Api(study)("POST", "/api/session", {"name": "root", "password": ""}).status == 401


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(study):
    api, other = with_password(study, "changing"), Api(study, "changing")
    assert api("POST", "/api/session/password", {"old": "wrong", "new": "another password"}).status == 400
    assert api("POST", "/api/session/password", {"old": PASSWORD, "new": "short"}).status == 400
    assert api("POST", "/api/session/password", {"old": PASSWORD, "new": "another password"}).status == 200
    assert (api("GET", "/api/session").status, other("GET", "/api/session").status) == (200, 401)


def test_revoking_by_command_closes_an_open_console(study):
    api = Api(study, "leaving")
    with api.socket() as websocket:
        assert json.loads(websocket.recv(10))["kind"] == "hello"
        assert wozline("accounts", "revoke", study.folder, "leaving").returncode == 0
        assert closing_code(websocket) == 4401
    assert api("GET", "/api/session").status == 401


def test_a_disabled_account_is_kept_out_but_the_last_admin_stays(study):
    admin, api = Api(study, "root"), with_password(study, "gone")
    assert admin("PATCH", "/api/accounts/gone", {"disabled": True}).status == 200
    assert api("GET", "/api/session").status == 401
    assert api("POST", "/api/session", {"name": "gone", "password": PASSWORD}).status == 401
    assert "only admin" in admin("PATCH", "/api/accounts/root", {"role": "wizard"}).body["error"]


def test_the_first_link_is_given_until_an_admin_has_a_password(station):
    corpus = Corpus(station.study)
    assert first_sign_in_link(corpus).startswith(f"{station.study.console.url}/#/welcome/")
    set_password(corpus, "admin", PASSWORD)
    assert first_sign_in_link(corpus) is None


@pytest.mark.parametrize(
    ("message", "code"), [("{", 1008), ('{"kind": "speak", "call": "1"}', 1008), ("x" * 5000, 1009)]
)
def test_a_bad_message_closes_the_websocket(study, message, code):
    with Api(study, "anna").socket() as websocket:
        websocket.send(message)
        assert closing_code(websocket) == code


def test_bad_requests_get_a_message(study):
    api = Api(study, "root")
    assert "not JSON" in api("POST", "/api/accounts", b"[" * 100_000).body["error"]
    assert "body.role" in api("POST", "/api/accounts", {"name": "x", "role": "king"}).body["error"]
    assert api("GET", "/api/calls/..%2F../audio").status == 400
    assert api("GET", "/api/calls/none/audio").status == 404
    assert api("POST", "/api/translations", {"text": "ciao", "source": "it", "target": "en"}).status == 503


def test_an_oversized_body_is_refused_before_it_is_sent(study):
    with socket.create_connection((study.console.host, study.console.port), 10) as connection:
        connection.sendall(b"POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_pages_may_run_only_the_consoles_own_files(study):
    policy = Api(study)("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "script-src 'self';" in policy and "unsafe" not in policy
