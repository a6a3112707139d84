"""Ports that stay free until a test listens on them."""

import itertools
import os
import socket

# Below those that the system gives to outgoing connections, in a block for each of pytest's workers.
_FIRST = 21000 + 1000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw10").removeprefix("gw")) % 11)
_PORTS = itertools.cycle(range(_FIRST, _FIRST + 1000, 2))


def free_port():
    """The one above it is free too, since SIP over TLS listens there."""
    return next(port for port in _PORTS if _is_free(port) and _is_free(port + 1))


def _is_free(port):
    try:
        with socket.create_server(("127.0.0.1", port)), socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True
