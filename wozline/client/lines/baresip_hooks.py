"""What baresip-python leaves out: who is calling, NAT, and every packet that arrives.

The hooks run on baresip's own thread, and hand the media loop nothing but packets.
"""

import ctypes
import socket
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from baresip import Event

from wozline.client.lines import baresip_c as c

_ABOVE_SRTP = 1000
_UNREAD_PACKETS = 3000


@dataclass
class _Tap:
    stream: int
    signalled_from: c.Host | None
    packets: deque[bytes]
    source: ctypes.Array[ctypes.c_char] = field(
        default_factory=lambda: ctypes.create_string_buffer(c.ADDRESS_SIZE)
    )
    source_is_known: bool = False


class Hooks:
    def __init__(
        self, admits: Callable[[c.Host], bool], public_address: c.Host | None, loopback: bool
    ) -> None:
        self._admits = admits
        self._public_address = public_address
        self._loopback = loopback
        self._inviter: c.Host | None = None
        self._taps: dict[int, _Tap] = {}
        self._packets: dict[int, deque[bytes]] = {}
        self._event_hook = c.EventHook(self._on_event)
        self._packet_hook = c.PacketHook(self._on_packet)

    def install(self) -> None:
        """Once the stack is up. The hooks must then outlive it."""
        # The binding overrides "call_accept no". With it back, only these hooks let a call in.
        c.apply_settings(c.settings(), c.settings_text())
        c.add_event_hook(self._event_hook, None)

    def packets(self, handle: int) -> deque[bytes]:
        return self._packets.setdefault(handle, deque(maxlen=_UNREAD_PACKETS))

    def forget(self, handle: int) -> None:
        self._packets.pop(handle, None)

    def _on_event(self, kind: int, event: int, _argument: int) -> None:
        call = c.event_call(event)
        if kind == Event.SIPSESS_CONN:
            self._screen(c.event_message(event))
        elif kind in (Event.CALL_INCOMING, Event.CALL_ESTABLISHED) and call not in self._taps:
            self._tap(call)
        elif kind == Event.CALL_REMOTE_SDP and (tap := self._taps.get(call)):
            # A re-INVITE may move the media, so its source is learned again.
            self._taps[call] = _Tap(tap.stream, tap.signalled_from, tap.packets)
        elif kind == Event.CALL_CLOSED:
            self._taps.pop(call, None)

    def _screen(self, invite: int) -> None:
        self._inviter = c.host(invite)  # a message starts with its source address
        if self._admits(self._inviter):
            c.accept(c.find_agent(invite), invite)
        else:
            c.reply(c.sip_stack(), invite, 403, b"Forbidden")

    def _tap(self, call: int) -> None:
        stream = c.audio_stream(c.call_audio(call))
        sockets = c.stream_sockets(stream)
        self._taps[call] = _Tap(stream, self._inviter, self.packets(c.call_handle(call)))
        c.add_packet_hook(None, c.rtp_socket(sockets), _ABOVE_SRTP, None, self._packet_hook, call)
        if self._public_address:
            announced = c.local_address(c.stream_media(stream))
            c.set_address(announced, str(self._public_address).encode(), c.port(announced))
        if self._loopback and sys.platform == "linux":
            # baresip opens its media ports on every interface.
            for udp in (c.rtp_socket(sockets), c.rtcp_socket(sockets)):
                c.set_socket_option(udp, socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo", 2)

    def _on_packet(self, source: int, buffer: int, call: int) -> bool:
        tap = self._taps.get(call)
        if tap and (c.same_address(source, tap.source, c.HOST_AND_PORT) or self._adopt(tap, source)):
            tap.packets.append(c.content(buffer))
        return True

    def _adopt(self, tap: _Tap, source: int) -> bool:
        """Once the host that the call names has been heard, no other is listened to."""
        destination = c.remote_address(c.stream_media(tap.stream))
        known = c.host(source) in (c.host(destination), tap.signalled_from)
        if tap.source_is_known:
            return known
        c.copy_address(tap.source, source)
        tap.source_is_known = known
        if known and c.port(destination) and not c.same_address(source, destination, c.HOST_AND_PORT):
            # Symmetric RTP: behind NAT, a phone announces an address that cannot be reached.
            c.copy_address(destination, source)
            c.update_stream(tap.stream)
        return True
