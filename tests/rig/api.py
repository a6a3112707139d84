"""The console's API, as a script would use it."""

import http.client
import json
from typing import NamedTuple

from websockets.sync.client import connect

from wozline.corpus import accounts
from wozline.corpus.store import Corpus


class Answer(NamedTuple):
    status: int
    body: object
    headers: http.client.HTTPMessage


def sign_in_link(study, name, role="wizard"):
    corpus = Corpus(study)
    try:
        known = name in [account.name for account in accounts.list_accounts(corpus)]
        return accounts.sign_in_link(corpus, name) if known else accounts.add(corpus, name, role)
    finally:
        corpus.engine.dispose()


class Api:
    """Signed in by link, if it is given a name."""

    def __init__(self, study, name=None, role="wizard"):
        self._address, self.headers = study.console.authority, {}
        if name:
            self("POST", "/api/session", {"link": sign_in_link(study, name, role).rpartition("/")[2]})

    def __call__(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self._address, timeout=60)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = self.headers | {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, content, headers)
        response = connection.getresponse()
        body = response.read()
        connection.close()
        if response.headers.get_content_type() == "application/json":
            body = json.loads(body)
        if "Set-Cookie" in response.headers and body:
            self.headers = {
                "Cookie": response.headers["Set-Cookie"].split(";")[0],
                "X-CSRF-Token": body["csrf"],
            }
        return Answer(response.status, body, response.headers)

    def socket(self, **options):
        options = {"subprotocols": [self.headers["X-CSRF-Token"]], **options}
        cookie = {"Cookie": self.headers["Cookie"]}
        return connect(f"ws://{self._address}/api/live", additional_headers=cookie, proxy=None, **options)
