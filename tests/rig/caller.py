"""A SIP phone that shares no code with the station, and whose line can be made as bad as a test needs."""

import contextlib
import heapq
import queue
import random
import re
import secrets
import socket
import struct
import threading
import time

from tests.rig.speech import mixed, scaled
from wozline.audio import g711

PACKET = 160
PCMU, PCMA, EVENTS = 0, 8, 101
SO_TIMESTAMP = 29  # Linux's; the kernel's time of arrival leaves out how late this process wakes
EPOCH = time.time() - time.monotonic()
KEYS = "0123456789*#"


def udp_socket(host):
    sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    sock.bind((host, 0))
    sock.settimeout(0.1)
    sock.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
    return sock


def header(message, name):
    return re.search(rf"^{name}: *(.*?)\r$", message, re.MULTILINE | re.IGNORECASE)[1]


class Caller:
    """Sends silence unless it is saying something. `heard` and `packets` hold what the station sent."""

    def __init__(
        self, port, *, server="127.0.0.1", host="127.0.0.1", user="hotel", codec=PCMU, announced_port=None
    ):
        self.loss = self.jitter = 0.0
        self.echo = None  # decibels and seconds
        self.muted = False  # no packets at all
        self.heard = bytearray()
        self.packets = []  # arrival time and µ-law
        self.hung_up = threading.Event()
        self.answered_at = self.ended_at = None
        self._station, self._host, self._codec = (server, port), host, codec
        self._uri = self._target = f"sip:{user}@{server}:{port}"
        self._to, self._routes = f"<{self._uri}>", ""
        self._sip, self._rtp = udp_socket(host), udp_socket(host)
        self._announced_port = announced_port or self._rtp.getsockname()[1]
        self._id, self._sequence = secrets.token_hex(8), 0
        self._responses = queue.Queue()
        self._speech, self._events = bytearray(), []
        self._random = random.Random(1)
        self._closed = False

    def dial(self):
        """The final status. On 200 the call is up."""
        threading.Thread(target=self._read_sip, daemon=True).start()
        response = self.invite()
        if (status := int(response[8:11])) == 200:
            self.answered_at = time.monotonic()
            self.answer_sdp = response.partition("\r\n\r\n")[2]
            self._media = "127.0.0.1", int(re.search(r"m=audio (\d+)", response)[1])
            threading.Thread(target=self._send_rtp, daemon=True).start()
            threading.Thread(target=self._read_rtp, daemon=True).start()
        return status

    def invite(self, direction="sendrecv"):
        name = {PCMU: "PCMU", PCMA: "PCMA"}[self._codec]
        sdp = (
            f"v=0\r\no=- 1 {self._sequence} IN IP4 {self._host}\r\ns=-\r\nc=IN IP4 {self._host}\r\nt=0 0\r\n"
            f"m=audio {self._announced_port} RTP/AVP {self._codec} {EVENTS}\r\n"
            f"a=rtpmap:{self._codec} {name}/8000\r\na=rtpmap:{EVENTS} telephone-event/8000\r\n"
            f"a={direction}\r\n"
        )
        response = self.request("INVITE", sdp, "application/sdp")
        self._to = header(response, "To")
        if response.startswith("SIP/2.0 200"):
            self._target = re.search(r"<(.*?)>", header(response, "Contact"))[1]
            routes = re.findall(r"^Record-Route: *(.*?)\r$", response, re.MULTILINE | re.IGNORECASE)
            self._routes = self._routes or "".join(f"Route: {route}\r\n" for route in reversed(routes))
            self._branch = secrets.token_hex(6)
        self._send("ACK")
        return response

    def request(self, method, body="", content_type=None, headers=""):
        self._sequence += 1
        self._branch = secrets.token_hex(6)
        self._send(method, body, headers + (f"Content-Type: {content_type}\r\n" if body else ""))
        while True:
            response = self._responses.get(timeout=10)
            if header(response, "CSeq") == f"{self._sequence} {method}" and response[8] != "1":
                return response

    def say(self, ulaw, wait=True):
        self._speech += ulaw
        while wait and self._speech and not self.hung_up.wait(len(self._speech) / g711.RATE / 2 + 0.005):
            pass

    def press(self, keys, *, marker=True, shared_timestamp=False):
        """By RFC 4733, with the last packet sent three times as it asks."""
        for key in keys:
            for step in range(8):
                event = struct.pack("!BBH", KEYS.index(key), 10 | (step >= 5) << 7, PACKET * min(step + 1, 6))
                self._events.append((event, marker and step == 0, step == 0 and not shared_timestamp))
            self._events += [None] * 3
        while self._events and not self.hung_up.wait(0.01):
            pass

    def press_by_info(self, key):
        self.request("INFO", f"Signal={key}\r\nDuration=160\r\n", "application/dtmf-relay")

    def hang_up(self):
        if self.answered_at and not self.hung_up.is_set():
            self._end()
            with contextlib.suppress(queue.Empty):
                self.request("BYE")

    def close(self):
        self._closed = True
        self.hung_up.set()

    def _end(self):
        self.ended_at = time.monotonic()
        self.hung_up.set()

    def _send(self, method, body="", headers=""):
        here = f"{self._host}:{self._sip.getsockname()[1]}"
        message = (
            f"{method} {self._target} SIP/2.0\r\nVia: SIP/2.0/UDP {here};branch=z9hG4bK{self._branch}\r\n"
            f"{self._routes}Max-Forwards: 70\r\nFrom: <sip:390655501234@{here}>;tag={self._id}\r\n"
            f"To: {self._to}\r\n"
            f"Call-ID: {self._id}\r\nCSeq: {self._sequence} {method}\r\nContact: <sip:caller@{here}>\r\n"
            f"{headers}Content-Length: {len(body)}\r\n\r\n{body}"
        )
        self._sip.sendto(message.encode(), self._station)

    def _datagrams(self, sock):
        with sock:
            while not self._closed:
                with contextlib.suppress(TimeoutError):
                    datagram, ((*_, stamp),), _, source = sock.recvmsg(65536, 64)
                    seconds, microseconds = struct.unpack("ll", stamp)
                    yield datagram, source, seconds + microseconds / 1e6 - EPOCH

    def _read_sip(self):
        for datagram, source, _ in self._datagrams(self._sip):
            if datagram[0] >> 6 == 2:
                continue  # RTCP for another caller, whose audio port is the one below
            message = datagram.decode()
            if message.startswith("SIP/2.0"):
                self._responses.put(message)
            elif not message.startswith("ACK"):
                echoed = "".join(re.findall(r"^(?:Via|From|To|Call-ID|CSeq):.*\n", message, re.MULTILINE))
                self._sip.sendto(f"SIP/2.0 200 OK\r\n{echoed}Content-Length: 0\r\n\r\n".encode(), source)
                if message.startswith("BYE"):
                    self._end()

    def _read_rtp(self):
        for packet, _, arrived in self._datagrams(self._rtp):
            if packet[1] & 0x7F == self._codec:
                ulaw = packet[12:]
                if self._codec == PCMA:
                    ulaw = g711.audioop.lin2ulaw(g711.audioop.alaw2lin(ulaw, 2), 2)
                self.heard += ulaw
                self.packets.append((arrived, ulaw))

    def _next_audio(self, tick):
        ulaw = bytes(self._speech[:PACKET]).ljust(PACKET, g711.SILENCE)
        del self._speech[:PACKET]
        if self.echo and (start := tick * PACKET - round(self.echo[1] * g711.RATE)) >= 0:
            ulaw = mixed(g711.decode(ulaw), scaled(bytes(self.heard[start : start + PACKET]), self.echo[0]))
        return g711.audioop.lin2alaw(g711.audioop.ulaw2lin(ulaw, 2), 2) if self._codec == PCMA else ulaw

    def _send_rtp(self):
        in_flight, tick, sequence, event_timestamp = [], 0, 0, 0
        while not self.hung_up.is_set():
            due = self.answered_at + tick * 0.02
            if in_flight and in_flight[0][0] < due:
                departure, packet = heapq.heappop(in_flight)
                time.sleep(max(0, departure - time.monotonic()))
                with contextlib.suppress(OSError):
                    self._rtp.sendto(packet, self._media)
                continue
            time.sleep(max(0, due - time.monotonic()))
            kind, timestamp, payload = self._codec, tick * PACKET, self._next_audio(tick)
            if self._events and (event := self._events.pop(0)):
                payload, marked, starts = event
                event_timestamp = timestamp if starts else event_timestamp
                kind, timestamp = EVENTS | marked << 7, event_timestamp
            tick += 1
            if not self.muted:
                sequence += 1
                if self._random.random() >= self.loss:
                    packet = struct.pack("!BBHII", 0x80, kind, sequence % 2**16, timestamp, 1234) + payload
                    heapq.heappush(in_flight, (due + self._random.uniform(0, self.jitter), packet))
