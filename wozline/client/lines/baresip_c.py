"""The C functions of the baresip inside baresip-python that its Python side does not offer.

They belong to one pinned version, and may be called only on baresip's own thread.
"""

import ctypes
import importlib
import ipaddress
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_size_t, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any

from wozline.client.lines.admission import Host
from wozline.client.lines.baresip_layout import Buffer, Link

EventHook = CFUNCTYPE(None, c_int, c_void_p, c_void_p)
PacketHook = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p)
MessageHook = CFUNCTYPE(c_bool, c_void_p, c_void_p)
_TimerHook = CFUNCTYPE(None, c_void_p)
InterfaceHook = CFUNCTYPE(c_bool, c_char_p, c_void_p, c_void_p)
HOST_AND_PORT = 3
BOTH_WAYS = 3
UDP = 0

_library = ctypes.CDLL(importlib.import_module("baresip._native").__file__)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, *arguments)((name, _library))


def _getter(name: str) -> Any:
    return _function(name, c_void_p, c_void_p)


settings = _function("conf_config", c_void_p)
settings_text = _function("conf_cur", c_void_p)
apply_settings = _function("config_parse_conf", c_int, c_void_p, c_void_p)

add_event_hook = _function("bevent_register", c_int, EventHook, c_void_p)
remove_event_hook = _function("bevent_unregister", None, EventHook)
event_call = _getter("bevent_get_call")
event_message = _getter("bevent_get_msg")
event_agent = _getter("bevent_get_ua")
event_text = _function("bevent_get_text", c_char_p, c_void_p)

allocate = _function("mem_zalloc", c_void_p, c_size_t, c_void_p)
append = _function("list_append", None, c_void_p, c_void_p, c_void_p)
_prepend = _function("list_prepend", None, c_void_p, c_void_p, c_void_p)
_unlink = _function("list_unlink", None, c_void_p)
_start_timer = _function("tmr_start_dbg", None, c_void_p, c_uint64, _TimerHook, c_void_p, c_char_p, c_int)
cancel_timer = _function("tmr_cancel", None, c_void_p)

network = _function("baresip_network", c_void_p)
each_interface = _function("net_if_apply", c_int, InterfaceHook, c_void_p)
add_address = _function("net_add_address_ifname", c_int, c_void_p, c_void_p, c_char_p)
reopen_transports = _function("uag_reset_transp", c_int, c_bool, c_bool)
transport_towards = _function("sip_transp_laddr", c_int, c_void_p, c_void_p, c_int, c_void_p)
tls = _function("uag_tls", c_void_p)
set_oldest_tls = _function("tls_set_min_proto_version", c_int, c_void_p, c_int)

sip_stack = _function("uag_sip", c_void_p)
reply = _function("sip_reply", c_int, c_void_p, c_void_p, c_uint16, c_char_p)
reply_with = _function("sip_replyf", c_int, c_void_p, c_void_p, c_uint16, c_char_p, c_char_p)
add_message_hook = _function("sip_listen", c_int, c_void_p, c_void_p, c_bool, MessageHook, c_void_p)
add_extension = _function("ua_add_extension", None, c_void_p, c_char_p)
register = _function("ua_register", c_int, c_void_p)
register_again = _function("sipreg_send", c_int, c_void_p)
find_agent = _getter("uag_find_msg")
agent_account = _getter("ua_account")
set_encryption = _function("account_set_mediaenc", c_int, c_void_p, c_char_p)
accept = _function("ua_accept", c_int, c_void_p, c_void_p)
call_handle = _function("bp_call_handle_find", c_uint32, c_void_p)
call_agent = _getter("call_get_ua")
hang_up = _function("ua_hangup", None, c_void_p, c_void_p, c_uint16, c_char_p)

sessions = _function("uag_sipsess_sock", c_void_p)
find_session = _function("sipsess_find", c_void_p, c_void_p, c_void_p)
session_invite = _getter("sipsess_msg")
session_dialog = _getter("sipsess_dialog")
_request = _function(
    "sip_drequestf",
    c_int,
    c_void_p,
    c_void_p,
    c_bool,
    c_char_p,
    c_void_p,
    c_uint32,
    *[c_void_p] * 4,
    c_char_p,
)

call_audio = _getter("call_audio")
audio_stream = _getter("audio_strm")
update_stream = _function("stream_update", c_int, c_void_p)
stream_media = _getter("stream_sdpmedia")
is_secure = _function("stream_is_secure", c_bool, c_void_p)
announce = _function("sdp_session_set_laddr", None, c_void_p, c_void_p)
direction = _function("sdp_media_dir", c_int, c_void_p)
remote_address = _getter("sdp_media_raddr")

stream_sockets = _getter("stream_rtp_sock")
rtp_socket = _getter("rtp_sock")
rtcp_socket = _getter("rtcp_sock")
set_socket_option = _function("udp_setsockopt", c_int, c_void_p, c_int, c_int, c_char_p, c_int)
add_packet_hook = _function(
    "udp_register_helper", c_int, c_void_p, c_void_p, c_int, c_void_p, PacketHook, c_void_p
)

port = _function("sa_port", c_uint16, c_void_p)
_set_address = _function("sa_set_str", c_int, c_void_p, c_char_p, c_uint16)
copy_address = _function("sa_cpy", None, c_void_p, c_void_p)
# Called for every packet, so it keeps the interpreter's lock.
same_address = ctypes.PYFUNCTYPE(c_bool, c_void_p, c_void_p, c_int)(("sa_cmp", _library))
_format_host = _function("sa_ntop", c_int, c_void_p, c_char_p, c_int)


def host(address: object) -> Host:
    text = ctypes.create_string_buffer(64)
    _format_host(address, text, len(text))
    return ipaddress.ip_address(text.value.decode() or "0.0.0.0")


def set_host(address: object, to: Host) -> None:
    _set_address(address, str(to).encode(), port(address))


def move_to_front(item: int) -> None:
    owner = Link.from_address(item).list
    _unlink(item)
    _prepend(owner, item, item)


def request(dialog: int, method: str, headers: str) -> None:
    text = f"{headers}Content-Length: 0\r\n\r\n".replace("%", "%%")
    _request(None, sip_stack(), True, method.encode(), dialog, 0, None, None, None, None, text.encode())


def content(buffer: int) -> bytes:
    fields = Buffer.from_address(buffer)
    return ctypes.string_at(fields.bytes + fields.start, fields.end - fields.start)


class Timer:
    """Runs an action on baresip's thread. It must be cancelled before it is dropped."""

    def __init__(self) -> None:
        self._memory = ctypes.create_string_buffer(128)

    def start(self, seconds: float, action: Callable[[], None]) -> None:
        _due[ctypes.addressof(self._memory)] = action
        _start_timer(self._memory, round(seconds * 1000), _run_due, self._memory, None, 0)

    def cancel(self) -> None:
        cancel_timer(self._memory)
        _due.pop(ctypes.addressof(self._memory), None)


# One hook serves all timers, since an action may drop its own timer while it runs.
_due: dict[int, Callable[[], None]] = {}
_run_due = _TimerHook(lambda timer: _due.pop(timer)())
