"""The far ends of the streamed lines, written from their specifications and sharing no code with the station.

They behave as the SIP `Caller` does, and `dial` gives SIP's statuses: 200, or 486 for busy.
"""

import base64
import contextlib
import hmac
import http.client
import itertools
import json
import secrets
import socket
import struct
import threading
import time
import uuid
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from wozline.audio import g711

PACKET = 160
NUMBER = "+390655501234"
AUTH_TOKEN = "the account's auth token"
PUBLIC_URL = "https://hotel.example"
EVERY_LINE = {"twilio": {"enabled": True}, "phone": {"public_url": PUBLIC_URL}}


class Peer:
    """Sends silence unless it is saying something. `heard` is what has been played to the caller."""

    def __init__(self):
        self.heard = bytearray()
        self.hung_up = threading.Event()
        self.muted = False
        self._speech, self._unplayed = bytearray(), bytearray()

    def say(self, ulaw):
        self._speech += ulaw
        while self._speech and not self.hung_up.wait(0.01):
            pass

    def close(self):
        self.hang_up()

    def _converse(self):
        for work in (self._speak, self._listen):
            threading.Thread(target=self._until_closed, args=[work], daemon=True).start()
        return 200

    def _until_closed(self, work):
        with contextlib.suppress(OSError, ConnectionClosed):
            work()
        self.hung_up.set()

    def _speak(self):
        start = time.monotonic()
        for tick in itertools.count():
            if self.hung_up.wait(max(0, start + tick * 0.02 - time.monotonic())):
                return
            self.heard += (played := self._unplayed[:PACKET])
            del self._unplayed[: len(played)]
            if not self.muted:
                self._send_audio((said := bytes(self._speech[:PACKET])).ljust(PACKET, g711.SILENCE))
                del self._speech[: len(said)]


class Asterisk(Peer):
    """It knows no busy message, so a refused caller is one who hears a tone and is hung up on."""

    def __init__(self, port, host="127.0.0.1"):
        super().__init__()
        self.link = socket.create_connection(("127.0.0.1", port), source_address=(host, 0))
        self.said_goodbye = False

    def dial(self):
        self.send(0x01, uuid.uuid4().bytes)
        return self._converse()

    def send(self, kind, payload):
        self.link.sendall(struct.pack("!BH", kind, len(payload)) + payload)

    def press(self, keys):
        for key in keys:
            self.send(0x03, key.encode())

    def hang_up(self):
        with contextlib.suppress(OSError), self.link:
            self.link.shutdown(socket.SHUT_RDWR)

    def _send_audio(self, ulaw):
        self.send(0x10, g711.decode(ulaw).astype("<i2").tobytes())

    def _listen(self):
        """Like Asterisk, it takes nothing but audio that is not empty."""
        while header := self.link.recv(3, socket.MSG_WAITALL):
            kind, length = struct.unpack("!BH", header)
            if kind != 0x10 or not length:
                self.said_goodbye = kind == 0x00
                return
            self.heard += g711.encode(np.frombuffer(self.link.recv(length, socket.MSG_WAITALL), "<i2"))


class Browser(Peer):
    def __init__(self, port):
        super().__init__()
        self.link = connect(f"ws://127.0.0.1:{port}/phone/call", proxy=None, close_timeout=1).__enter__()

    def dial(self):
        return self._converse() if self.link.recv(30) == "answered" else 486

    def press(self, keys):
        for key in keys:
            self.link.send(key)

    def hang_up(self):
        self.link.close()

    def _send_audio(self, ulaw):
        self.link.send(ulaw)

    def _listen(self):
        for message in self.link:
            if message == "clear":
                self._unplayed.clear()
            else:
                self._unplayed += message


class Twilio(Peer):
    """It stands for the HTTPS proxy in front of the station too."""

    def __init__(self, port):
        super().__init__()
        self.link = None
        self.call_sid, self._stream_sid = "CA" + secrets.token_hex(16), "MZ" + secrets.token_hex(16)
        self._port = port
        self._sequence, self._chunks = itertools.count(1), itertools.count(1)

    def dial(self):
        if not self.ring():
            return 486
        self.open_stream()
        self.start()
        return self._converse()

    def webhook(self, auth_token=AUTH_TOKEN, **changed_after_signing):
        form = {"CallSid": self.call_sid, "From": NUMBER, "FromCity": "FORLÌ & CO", "FromZip": ""}
        signed = PUBLIC_URL + "/twilio/voice" + "".join(name + form[name] for name in sorted(form))
        headers = {
            "Host": urlsplit(PUBLIC_URL).netloc,
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": base64.b64encode(hmac.digest(auth_token.encode(), signed.encode(), "sha1")),
        }
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=15)) as link:
            link.request("POST", "/twilio/voice", urlencode(form | changed_after_signing), headers)
            response = link.getresponse()
            return response.status, response.read()

    def ring(self):
        """False when the call is rejected as busy."""
        status, twiml = self.webhook()
        assert status == 200, twiml
        first = ElementTree.fromstring(twiml)[0]
        if (first.tag, first.get("reason")) == ("Reject", "busy"):
            return False
        assert (first.tag, first[0].get("url")) == ("Connect", "wss://hotel.example/twilio/stream")
        self.parameters = {parameter.get("name"): parameter.get("value") for parameter in first[0]}
        return True

    def open_stream(self):
        url = f"ws://127.0.0.1:{self._port}/twilio/stream"
        self.link = connect(url, proxy=None, close_timeout=1).__enter__()
        self.link.send(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))

    def start(self):
        self.send(
            "start",
            streamSid=self._stream_sid,
            callSid=self.call_sid,
            tracks=["inbound"],
            mediaFormat={"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
            customParameters=self.parameters,
        )

    def send(self, event, **part):
        envelope = {
            "event": event,
            "sequenceNumber": str(next(self._sequence)),
            "streamSid": self._stream_sid,
        }
        self.link.send(json.dumps(envelope | {event: part}))

    def press(self, keys):
        for key in keys:
            self.send("dtmf", track="inbound_track", digit=key)

    def hang_up(self):
        if self.link:
            with contextlib.suppress(ConnectionClosed):
                self.send("stop", callSid=self.call_sid)
            self.link.close()

    def _send_audio(self, ulaw):
        chunk, payload = next(self._chunks), base64.b64encode(ulaw).decode()
        self.send("media", track="inbound", chunk=str(chunk), timestamp=str(20 * chunk), payload=payload)

    def _listen(self):
        for message in map(json.loads, self.link):
            assert message["streamSid"] == self._stream_sid
            if message["event"] == "clear":
                self._unplayed.clear()
            else:
                self._unplayed += base64.b64decode(message["media"]["payload"], validate=True)
