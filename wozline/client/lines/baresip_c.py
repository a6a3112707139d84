"""The C functions of the baresip inside baresip-python that its Python side does not offer.

They belong to one pinned version, and may be called only on baresip's own thread.
"""

import ctypes
import importlib
import ipaddress
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_size_t, c_uint16, c_uint32, c_void_p
from ipaddress import IPv4Address, IPv6Address
from typing import Any

Host = IPv4Address | IPv6Address
EventHook = CFUNCTYPE(None, c_int, c_void_p, c_void_p)
PacketHook = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p)
HOST_AND_PORT = 3
ADDRESS_SIZE = 128

_library = ctypes.CDLL(importlib.import_module("baresip._native").__file__)


class Buffer(ctypes.Structure):
    _fields_ = [("bytes", c_void_p), ("size", c_size_t), ("start", c_size_t), ("end", c_size_t)]


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, *arguments)((name, _library))


def _getter(name: str) -> Any:
    return _function(name, c_void_p, c_void_p)


settings = _function("conf_config", c_void_p)
settings_text = _function("conf_cur", c_void_p)
apply_settings = _function("config_parse_conf", c_int, c_void_p, c_void_p)

add_event_hook = _function("bevent_register", c_int, EventHook, c_void_p)
event_call = _getter("bevent_get_call")
event_message = _getter("bevent_get_msg")

sip_stack = _function("uag_sip", c_void_p)
reply = _function("sip_reply", c_int, c_void_p, c_void_p, c_uint16, c_char_p)
find_agent = _getter("uag_find_msg")
accept = _function("ua_accept", c_int, c_void_p, c_void_p)
call_handle = _function("bp_call_handle_find", c_uint32, c_void_p)

call_audio = _getter("call_audio")
audio_stream = _getter("audio_strm")
update_stream = _function("stream_update", c_int, c_void_p)
stream_media = _getter("stream_sdpmedia")
local_address = _getter("sdp_media_laddr")
remote_address = _getter("sdp_media_raddr")

stream_sockets = _getter("stream_rtp_sock")
rtp_socket = _getter("rtp_sock")
rtcp_socket = _getter("rtcp_sock")
set_socket_option = _function("udp_setsockopt", c_int, c_void_p, c_int, c_int, c_char_p, c_int)
add_packet_hook = _function(
    "udp_register_helper", c_int, c_void_p, c_void_p, c_int, c_void_p, PacketHook, c_void_p
)

port = _function("sa_port", c_uint16, c_void_p)
set_address = _function("sa_set_str", c_int, c_void_p, c_char_p, c_uint16)
copy_address = _function("sa_cpy", None, c_void_p, c_void_p)
# Called for every packet, so it keeps the interpreter's lock.
same_address = ctypes.PYFUNCTYPE(c_bool, c_void_p, c_void_p, c_int)(("sa_cmp", _library))
_format_host = _function("sa_ntop", c_int, c_void_p, c_char_p, c_int)


def host(address: int) -> Host:
    text = ctypes.create_string_buffer(64)
    _format_host(address, text, len(text))
    return ipaddress.ip_address(text.value.decode() or "0.0.0.0")


def content(buffer: int) -> bytes:
    fields = Buffer.from_address(buffer)
    return ctypes.string_at(fields.bytes + fields.start, fields.end - fields.start)
