"""What baresip-python leaves out of a call: who is calling, NAT, hold, and every packet that arrives.

The hooks run on baresip's own thread, and hand the media loop nothing but a `Feed`.
"""

import ctypes
import socket
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from baresip import Event

from wozline.client.lines import baresip_c as c
from wozline.client.lines.admission import Host
from wozline.client.lines.baresip_layout import Address, Call, Message

_ABOVE_SRTP = 1000
_UNREAD_PACKETS = 3000


@dataclass
class Feed:
    packets: deque[bytes] = field(default_factory=lambda: deque(maxlen=_UNREAD_PACKETS))
    held: bool = False


@dataclass
class _Tap:
    stream: int
    signalled_from: Host | None
    feed: Feed
    source: ctypes.Array[ctypes.c_uint32] = field(default_factory=Address)
    source_is_known: bool = False


class Hooks:
    """`public_address` is the one to announce for audio, where that is not the one that was called."""

    def __init__(self, admits: Callable[[Host], bool], public_address: Host | None, loopback: bool) -> None:
        self._admits = admits
        self._public_address = public_address
        self._loopback = loopback
        self._invite: Message | None = None  # while it is being accepted
        self._taps: dict[int, _Tap] = {}
        self._feeds: dict[int, Feed] = {}
        self._event_hook = c.EventHook(self._on_event)
        self._packet_hook = c.PacketHook(self._on_packet)

    def install(self) -> None:
        """Once the stack is up."""
        # The binding overrides "call_accept no". With it back, only these hooks let a call in.
        c.apply_settings(c.settings(), c.settings_text())
        c.add_event_hook(self._event_hook, None)

    def remove(self) -> None:
        """Once the stack is down. The library would call them again for the next stack of this process."""
        c.remove_event_hook(self._event_hook)

    def feed(self, handle: int) -> Feed:
        return self._feeds.setdefault(handle, Feed())

    def forget(self, handle: int) -> None:
        self._feeds.pop(handle, None)

    def _on_event(self, kind: int, event: int, _argument: int) -> None:
        call = c.event_call(event)
        if kind == Event.SIPSESS_CONN:
            self._screen(c.event_message(event))
        elif kind in (Event.CALL_INCOMING, Event.CALL_ESTABLISHED) and call not in self._taps:
            self._tap(call)
        elif kind == Event.CALL_REMOTE_SDP and (tap := self._taps.get(call)):
            # A re-INVITE may move the media, so its source is learned again.
            tap.source, tap.source_is_known = Address(), False
            self._note_hold(tap)
        elif kind == Event.CALL_CLOSED:
            self._taps.pop(call, None)

    def _screen(self, invite: int) -> None:
        message = Message.from_address(invite)
        if self._admits(c.host(message.source)):
            self._invite = message
            c.accept(c.find_agent(invite), invite)
            self._invite = None
        else:
            c.reply(c.sip_stack(), invite, 403, b"Forbidden")

    def _tap(self, call: int) -> None:
        stream = c.audio_stream(c.call_audio(call))
        sockets = c.stream_sockets(stream)
        inviter = c.host(self._invite.source) if self._invite else None
        self._taps[call] = _Tap(stream, inviter, self.feed(c.call_handle(call)))
        self._note_hold(self._taps[call])
        c.add_packet_hook(None, c.rtp_socket(sockets), _ABOVE_SRTP, None, self._packet_hook, call)
        if self._invite:
            self._announce(call, c.host(self._invite.destination))
        if self._loopback and sys.platform == "linux":
            # baresip opens its media ports on every interface.
            for udp in (c.rtp_socket(sockets), c.rtcp_socket(sockets)):
                c.set_socket_option(udp, socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo", 2)

    def _announce(self, call: int, called: Host) -> None:
        """The stack would choose by the address in the offer, which behind NAT means nothing."""
        from_this_machine = called.is_loopback and not self._loopback
        address = Address()
        c.set_host(address, called if from_this_machine else self._public_address or called)
        c.announce(Call.from_address(call).sdp, address)

    def _note_hold(self, tap: _Tap) -> None:
        """Older equipment holds a call by announcing the address 0.0.0.0."""
        media = c.stream_media(tap.stream)
        tap.feed.held = c.direction(media) != c.BOTH_WAYS or c.host(c.remote_address(media)).is_unspecified

    def _on_packet(self, source: int, buffer: int, call: int) -> bool:
        tap = self._taps.get(call)
        if (
            tap
            and not tap.feed.held
            and (c.same_address(source, tap.source, c.HOST_AND_PORT) or self._adopt(tap, source))
        ):
            tap.feed.packets.append(c.content(buffer))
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
