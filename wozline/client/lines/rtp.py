"""Turning a call's RTP packets into audio in order and keys.

baresip's own jitter buffer skips a frame whenever it runs 20 ms late. A player should; a recorder must not.
"""

import struct
from dataclasses import dataclass, field

from wozline.audio import g711
from wozline.audio.g711 import RATE, SILENCE

_HEADER = struct.Struct("!BBHII")
_PCMU, _PCMA, _FIRST_DYNAMIC = 0, 8, 96
_KEYS = "0123456789*#ABCD"
_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.1, 0.24
_LONGEST_FILL = RATE * 240 // 1000  # longer gaps are measured by the call's clock
_RESTART = 1000  # a sequence number this far off starts a new stream
_STREAMS = 4


@dataclass(frozen=True)
class _Packet:
    kind: int
    timestamp: int
    payload: bytes
    arrived: float


@dataclass
class _Stream:
    expected: int
    waiting: dict[int, _Packet] = field(default_factory=dict)
    last_arrival: float = 0
    next_timestamp: int | None = None
    press: tuple[int, int] | None = None  # its timestamp and key
    released: bool = False


def _distance(later: int, earlier: int, bits: int) -> int:
    """How far one wrapping counter is ahead of another."""
    return (later - earlier + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class RtpReceiver:
    """Packets in order pass at once. One that is missing is waited for briefly, then becomes silence."""

    def __init__(self) -> None:
        self.lost = 0  # samples
        self._streams: dict[int, _Stream] = {}  # some senders give keys a stream of their own
        self._wait = _WAIT_SECONDS
        self._audio = bytearray()
        self._keys: list[str] = []

    def push(self, datagram: bytes, now: float) -> None:
        if len(datagram) < _HEADER.size or datagram[0] >> 6 != 2:
            return
        flags, kind, sequence, timestamp, source = _HEADER.unpack_from(datagram)
        if 192 <= kind <= 223:  # RTCP on the same port
            return
        start = _HEADER.size + 4 * (flags & 0x0F)
        if flags & 0x10:
            start += 4 + 4 * int.from_bytes(datagram[start + 2 : start + 4])
        end = max(0, len(datagram) - (datagram[-1] if flags & 0x20 else 0))
        stream = self._stream(source, sequence, now)
        if (ahead := _distance(sequence, stream.expected, 16)) >= 0:
            stream.waiting[stream.expected + ahead] = _Packet(
                kind & 0x7F, timestamp, datagram[start:end], now
            )
        else:
            self._wait = min(_LONGEST_WAIT_SECONDS, self._wait + 0.04)
        stream.last_arrival = now

    def pull(self, now: float) -> tuple[bytes, list[str]]:
        for stream in self._streams.values():
            self._drain(stream, now - self._wait)
        audio, keys = bytes(self._audio), self._keys
        self._audio, self._keys = bytearray(), []
        return audio, keys

    def _stream(self, source: int, sequence: int, now: float) -> _Stream:
        if stream := self._streams.get(source):
            ahead = _distance(sequence, stream.expected, 16)
            if abs(ahead) < _RESTART and (ahead >= 0 or now - stream.last_arrival < self._wait):
                return stream
            self._drain(self._streams.pop(source), now)
        if len(self._streams) == _STREAMS:
            self._drain(self._streams.pop(next(iter(self._streams))), now)
        return self._streams.setdefault(source, _Stream(sequence))

    def _drain(self, stream: _Stream, overdue: float) -> None:
        while stream.waiting:
            if stream.expected not in stream.waiting:
                if min(packet.arrived for packet in stream.waiting.values()) > overdue:
                    return
                stream.expected = min(stream.waiting)
            packet = stream.waiting.pop(stream.expected)
            stream.expected += 1
            if packet.kind in (_PCMU, _PCMA):
                self._take_audio(stream, packet)
            elif packet.kind >= _FIRST_DYNAMIC and len(packet.payload) >= 4:
                self._take_event(stream, packet)

    def _take_audio(self, stream: _Stream, packet: _Packet) -> None:
        if stream.next_timestamp is not None:
            gap = _distance(packet.timestamp, stream.next_timestamp, 32)
            if 0 < gap <= _LONGEST_FILL:
                self._audio += SILENCE * gap
                self.lost += gap
        stream.next_timestamp = packet.timestamp + len(packet.payload)
        self._audio += packet.payload if packet.kind == _PCMU else g711.from_alaw(packet.payload)

    def _take_event(self, stream: _Stream, packet: _Packet) -> None:
        """RFC 4733. Marker bits get lost and some senders reuse a timestamp, so neither alone will do."""
        press, released = (packet.timestamp, packet.payload[0]), bool(packet.payload[1] & 0x80)
        if (press != stream.press or (stream.released and not released)) and press[1] < len(_KEYS):
            self._keys.append(_KEYS[press[1]])
        stream.press, stream.released = press, released
