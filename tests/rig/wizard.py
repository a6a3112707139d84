"""A wizard with no browser, who uses the console's own API."""

import contextlib
import json
import threading
import urllib.request

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from wozline.corpus import accounts
from wozline.corpus.store import Corpus


@contextlib.contextmanager
def wizard_answering(station, prompt):
    """Takes every call that opens, and answers each turn with the prompt."""
    url = station.study.console.url
    link = accounts.first_sign_in_link(Corpus(station.study))
    body = json.dumps({"link": link.rpartition("/")[2]}).encode()
    request = urllib.request.Request(
        f"{url}/api/session", body, {"Origin": url, "Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        cookie, csrf = response.headers["Set-Cookie"].partition(";")[0], json.load(response)["csrf"]

    def work(socket):
        held = []
        for message in map(json.loads, socket):
            happened = message.get("entry", {}).get("kind")
            if message["kind"] == "beat":
                socket.send(json.dumps({"kind": "beat", "holding": held}))
            elif happened == "opened":
                held.append(message["call"])
                socket.send(json.dumps({"kind": "take", "call": message["call"]}))
            elif happened == "turn-ended":
                socket.send(json.dumps({"kind": "play", "call": message["call"], "prompt": prompt}))

    def work_until_closed(socket):
        with contextlib.suppress(ConnectionClosed):
            work(socket)

    address = url.replace("http", "ws") + "/api/live"
    with connect(
        address, origin=url, subprotocols=[csrf], additional_headers={"Cookie": cookie}, proxy=None
    ) as socket:
        threading.Thread(target=work_until_closed, args=[socket], daemon=True).start()
        yield
