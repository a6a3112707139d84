"""A SIP request as baresip has parsed it. It is valid only while the hook that got it runs."""

import ctypes
import re
from collections import defaultdict

from wozline.client.lines import baresip_c as c
from wozline.client.lines.baresip_layout import Buffer, Header, Message, Text

_COMPACT = {"k": "supported", "v": "via", "x": "session-expires"}
_RECORD_ROUTE = 278


class Request:
    def __init__(self, address: int) -> None:
        self.address = address
        self.message = Message.from_address(address)
        self.method = str(self.message.method)
        self.headers: defaultdict[str, str] = defaultdict(str)  # in lower case, and repeats joined
        for header in map(Header.from_address, self.message.headers.items()):
            name = str(header.name).lower()
            self.headers[_COMPACT.get(name, name)] += f"{str(header.value).lower()},"

    def lists(self, header: str, token: str) -> bool:
        return token in re.split(r"[\s,]+", self.headers[header])

    def reply(self, status: int, reason: str, headers: str = "") -> None:
        rest = f"{headers}Content-Length: 0\r\n\r\n".encode()
        c.reply_with(c.sip_stack(), self.address, status, reason.encode(), rest)

    def overwrite(self, pattern: bytes, text: bytes) -> None:
        """In the body, the pattern's group, which is as long as the text."""
        if found := re.search(pattern, c.content(self.message.body)):
            body = Buffer.from_address(self.message.body)
            ctypes.memmove(body.bytes + body.start + found.start(1), text, len(text))

    def add_to_acceptance(self, name: str, value: str) -> None:
        """The stack takes no headers for its 200, but copies into it whatever passes for a Record-Route."""
        text = (name + value).encode()
        address = c.allocate(ctypes.sizeof(Header) + len(text), None)  # freed with the request
        start = ctypes.memmove(address + ctypes.sizeof(Header), text, len(text))
        header = Header.from_address(address)
        header.name, header.value = Text(start, len(name)), Text(start + len(name), len(value))
        header.id = _RECORD_ROUTE
        c.append(ctypes.addressof(self.message.headers), address, address)
