"""What baresip-python leaves out, done through the public C functions of the baresip inside it.

Its Python side never learns where a request came from, announces only a local address, sends RTP
wherever the SDP says, and opens RTP ports on every interface. These hooks run on baresip's own thread.
"""

import contextlib
import ctypes
import importlib
import ipaddress
import socket
import sys
from collections.abc import Callable, Iterator
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_uint16, c_void_p
from ipaddress import IPv4Address, IPv6Address
from typing import Any

from baresip import Event

Address = IPv4Address | IPv6Address

_library = ctypes.CDLL(importlib.import_module("baresip._native").__file__)
_LATCH_LAYER = -1000  # below SRTP and all else that baresip stacks on a socket
_EventHook = CFUNCTYPE(None, c_int, c_void_p, c_void_p)
_PacketHook = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, *arguments)((name, _library))


def _getter(name: str) -> Any:
    return _function(name, c_void_p, c_void_p)


_register = _function("bevent_register", c_int, _EventHook, c_void_p)
_unregister = _function("bevent_unregister", None, _EventHook)
_find_agent, _accept = _getter("uag_find_msg"), _function("ua_accept", c_int, c_void_p, c_void_p)
_event_call, _event_message = _getter("bevent_get_call"), _getter("bevent_get_msg")
_settings, _settings_text = _function("conf_config", c_void_p), _function("conf_cur", c_void_p)
_apply_settings = _function("config_parse_conf", c_int, c_void_p, c_void_p)
_sip_stack = _function("uag_sip", c_void_p)
_reply = _function("sip_reply", c_int, c_void_p, c_void_p, c_uint16, c_char_p)
_call_audio, _audio_stream, _stream_media = (
    _getter("call_audio"),
    _getter("audio_strm"),
    _getter("stream_sdpmedia"),
)
_stream_sockets, _rtp_socket, _rtcp_socket = (
    _getter("stream_rtp_sock"),
    _getter("rtp_sock"),
    _getter("rtcp_sock"),
)
_update_stream = _function("stream_update", c_int, c_void_p)
_local_address, _remote_address = _getter("sdp_media_laddr"), _getter("sdp_media_raddr")
_format_address = _function("sa_ntop", c_int, c_void_p, c_char_p, c_int)
_port = _function("sa_port", c_uint16, c_void_p)
_set_address = _function("sa_set_str", c_int, c_void_p, c_char_p, c_uint16)
_copy_address = _function("sa_cpy", None, c_void_p, c_void_p)
_set_option = _function("udp_setsockopt", c_int, c_void_p, c_int, c_int, c_char_p, c_int)
_add_helper = _function(
    "udp_register_helper", c_int, c_void_p, c_void_p, c_int, c_void_p, _PacketHook, c_void_p
)
_find_helper = _function("udp_helper_find", c_void_p, c_void_p, c_int)
_release = _getter("mem_deref")


def _host(address: int) -> Address:
    text = ctypes.create_string_buffer(b"0.0.0.0", 64)
    _format_address(address, text, len(text))
    return ipaddress.ip_address(text.value.decode() or "0.0.0.0")


def _stream(call: int) -> Any:
    return _audio_stream(_call_audio(call))


class Hooks:
    def __init__(
        self, admits: Callable[[Address], bool], public_address: Address | None, loopback: bool
    ) -> None:
        self._admits = admits
        self._public_address = public_address
        self._loopback = loopback
        self._inviter: Address | None = None
        self._signalled_from: dict[int, Address | None] = {}
        self._event_hook = _EventHook(self._on_event)
        self._packet_hook = _PacketHook(self._on_first_packet)

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        # The binding overrides "call_accept no". With it back, only these hooks let a call in.
        _apply_settings(_settings(), _settings_text())
        _register(self._event_hook, None)
        try:
            yield
        finally:
            _unregister(self._event_hook)

    def _on_event(self, kind: int, event: int, _argument: int) -> None:
        call = _event_call(event)
        if kind == Event.SIPSESS_CONN:
            message = _event_message(event)
            self._inviter = _host(message)  # a message starts with its source address
            if self._admits(self._inviter):
                _accept(_find_agent(message), message)
            else:
                _reply(_sip_stack(), message, 403, b"Forbidden")
        elif kind in (Event.CALL_INCOMING, Event.CALL_OUTGOING):
            self._signalled_from[call] = self._inviter
            self._prepare_media(_stream(call))
            self._await_first_packet(call)
        elif kind == Event.CALL_REMOTE_SDP and call in self._signalled_from:
            self._await_first_packet(call)
        elif kind == Event.CALL_CLOSED:
            self._signalled_from.pop(call, None)

    def _prepare_media(self, stream: int) -> None:
        if self._public_address:
            announced = _local_address(_stream_media(stream))
            _set_address(announced, str(self._public_address).encode(), _port(announced))
        if self._loopback and sys.platform == "linux":
            for udp in (_rtp_socket(_stream_sockets(stream)), _rtcp_socket(_stream_sockets(stream))):
                _set_option(udp, socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo", 2)

    def _await_first_packet(self, call: int) -> None:
        udp = _rtp_socket(_stream_sockets(_stream(call)))
        if not _find_helper(udp, _LATCH_LAYER):
            _add_helper(None, udp, _LATCH_LAYER, None, self._packet_hook, call)

    def _on_first_packet(self, source: int, _packet: int, call: int) -> bool:
        """Symmetric RTP: answer to where the audio comes from, unless that is a stranger."""
        stream = _stream(call)
        destination = _remote_address(_stream_media(stream))
        known = _host(source) in (_host(destination), self._signalled_from.get(call))
        if (
            known
            and _port(destination)
            and (_host(source), _port(source)) != (_host(destination), _port(destination))
        ):
            _copy_address(destination, source)
            _update_stream(stream)
        _release(_find_helper(_rtp_socket(_stream_sockets(stream)), _LATCH_LAYER))
        return False
