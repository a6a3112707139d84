"""The leading fields of the baresip structures that no function gives access to.

They belong to one pinned version on 64-bit machines, and may be touched only on baresip's own thread.
"""

import ctypes
import sys
from collections.abc import Iterator
from ctypes import Structure, c_int, c_size_t, c_uint32, c_void_p

Address = c_uint32 * (28 if sys.platform == "darwin" else 29)  # it has room for a Unix socket's path


class Buffer(Structure):
    _fields_ = [("bytes", c_void_p), ("size", c_size_t), ("start", c_size_t), ("end", c_size_t)]


class Text(Structure):
    _fields_ = [("start", c_void_p), ("length", c_size_t)]

    def __str__(self) -> str:
        return ctypes.string_at(self.start, self.length).decode("latin-1") if self.start else ""


class Link(Structure):
    _fields_ = [("previous", c_void_p), ("next", c_void_p), ("list", c_void_p), ("item", c_void_p)]


class List(Structure):
    _fields_ = [("head", c_void_p), ("tail", c_void_p), ("count", c_size_t)]

    def items(self) -> Iterator[int]:
        address = self.head
        while address:
            link = Link.from_address(address)
            yield link.item
            address = link.next


class Header(Structure):
    _fields_ = [("link", Link), ("hash_link", Link), ("name", Text), ("value", Text), ("id", c_int)]


class Message(Structure):
    _fields_ = [
        ("source", Address),
        ("destination", Address),
        ("version", Text),
        ("method", Text),
        ("uri_and_status", c_void_p * 18),
        ("headers", List),
        ("via_sent_by", Text),
        ("via_address", Address),
        ("parsed_headers", c_void_p * 75),
        ("body", c_void_p),
    ]


class Transport(Structure):
    _fields_ = [("link", Link), ("address", Address), ("parts", c_void_p * 4), ("kind", c_int)]


class Call(Structure):
    _fields_ = [("link_and_owners", c_void_p * 7), ("session", c_void_p), ("sdp", c_void_p)]


class Agent(Structure):
    _fields_ = [("link_and_account", c_void_p * 5), ("registrations", List)]


class Registration(Structure):
    _fields_ = [("link_and_agent", c_void_p * 5), ("client", c_void_p)]


class RegistrationClient(Structure):
    _fields_ = [("loop_state", c_uint32 * 2), ("address", Address), ("timer", Link)]
