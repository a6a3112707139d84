"""Asking a running role whether it is alive, the way its users would."""

import asyncio
import secrets
import socket
import urllib.error
import urllib.request
from contextlib import closing

from wozline.config.address import Address, WebAddress
from wozline.config.lines import SipSettings
from wozline.config.study import Study
from wozline.errors import WozlineError
from wozline.operations.roles import Role

_PATIENCE_SECONDS = 4


def require_alive(study: Study, role: Role) -> None:
    if role == "server":
        asyncio.run(study.server_stub().ping())
    elif role == "console":
        http_status(study, study.console, "/healthz")
    else:
        require_sip(study.sip)
        # The SIP stack answers from a thread of its own, and the web port from the calls' loop.
        if study.phone.enabled or study.twilio.enabled:
            http_status(study, study.phone, "/healthz")


def http_status(study: Study, address: WebAddress, path: str) -> int:
    secure = urllib.request.HTTPSHandler(context=address.pinned(study.folder))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), secure)
    try:
        with opener.open(address.direct_url + path, timeout=_PATIENCE_SECONDS) as response:
            return int(response.status)
    except urllib.error.HTTPError as response:
        with closing(response):
            return response.code
    except OSError as error:
        raise WozlineError(
            f"{address.direct_url} does not answer: {getattr(error, 'reason', error)}"
        ) from None


def require_sip(sip: SipSettings) -> None:
    """Any answer to an OPTIONS request will do, and on a line without UDP an open port."""
    address = sip.address_of("udp" if "udp" in sip.transports else sip.transports[0])
    try:
        family, *_, target = socket.getaddrinfo(address.reachable_host, address.port)[0]
        kind = socket.SOCK_DGRAM if "udp" in sip.transports else socket.SOCK_STREAM
        with socket.socket(family, kind) as probe:
            probe.settimeout(_PATIENCE_SECONDS)
            probe.connect(target)
            if kind == socket.SOCK_DGRAM:
                host, port = probe.getsockname()[:2]
                probe.send(_options(address.authority, Address(host=host, port=port).authority))
                probe.recv(4096)
    except OSError as error:
        raise WozlineError(f"No SIP line answers at {address.authority}: {error}") from None


def _options(there: str, here: str) -> bytes:
    token = secrets.token_hex(8)
    lines = (
        f"OPTIONS sip:desk@{there} SIP/2.0",
        f"Via: SIP/2.0/UDP {here};branch=z9hG4bK{token};rport",
        "Max-Forwards: 70",
        f"From: <sip:health@{here}>;tag={token}",
        f"To: <sip:desk@{there}>",
        f"Call-ID: {token}",
        "CSeq: 1 OPTIONS",
        "Content-Length: 0",
    )
    return ("\r\n".join(lines) + "\r\n\r\n").encode()
