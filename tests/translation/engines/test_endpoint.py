import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from wozline.config.translation import EngineSettings
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript
from wozline.translation.engines import outside_engine
from wozline.translation.engines.endpoint import KEY


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.answer).encode())


@pytest.fixture
def mock():
    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        server.requests, server.status = [], 200
        server.answer = {"choices": [{"message": {"content": " A room,\nplease. "}}]}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def engine(url):
    return outside_engine("chat", EngineSettings(url=url, model="small"), ("it", "en"), Path())


def translate(mock):
    return engine(f"http://127.0.0.1:{mock.server_port}/v1").translate(
        [Transcript(text="Una camera.", confidence=1)]
    )


@pytest.mark.parametrize(("key", "header"), [("secret", "Bearer secret"), ("", None)])
def test_text_goes_as_its_own_message_with_the_key_from_the_environment(mock, monkeypatch, key, header):
    monkeypatch.setenv(KEY, key)
    assert [one.text for one in translate(mock)] == ["A room, please."]
    ((path, authorization, body),) = mock.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", header, "small")
    assert body["messages"][-1] == {"role": "user", "content": "Una camera."}


@pytest.mark.parametrize(
    ("status", "answer", "message"),
    [
        (401, {}, KEY),
        (302, {}, "status 302"),
        (200, {"choices": []}, "not a chat completion"),
        (200, {"choices": [{"message": {"content": None}}]}, "not a chat completion"),
    ],
)
def test_failure_is_named(mock, status, answer, message):
    mock.status, mock.answer = status, answer
    with pytest.raises(WozlineError, match=message):
        translate(mock)


def test_check_refuses_a_key_for_plain_http_off_this_machine(monkeypatch):
    monkeypatch.setenv(KEY, "secret")
    with pytest.raises(WozlineError, match="only over https"):
        engine("http://translator.invalid/v1").check()
