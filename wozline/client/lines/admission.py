"""Who may call over SIP."""

import asyncio
import ipaddress
import logging
import socket
from ipaddress import IPv4Address, IPv6Address

from wozline.config.address import is_loopback
from wozline.config.lines import SipSettings

log = logging.getLogger(__name__)


class Admission:
    """Judges by the address that a request came from, never by what the request says of itself."""

    def __init__(self, settings: SipSettings) -> None:
        self._settings = settings
        self._open = settings.open or (
            is_loopback(settings.host) and not (settings.allow or settings.provider)
        )
        self._provider: frozenset[IPv4Address | IPv6Address] = frozenset()

    def admits(self, address: IPv4Address | IPv6Address) -> bool:
        return (
            self._open
            or address in self._provider
            or any(address in network for network in self._settings.allow)
        )

    async def look_up_provider(self) -> None:
        if provider := self._settings.provider:
            host = (provider.proxy or provider.domain).partition(":")[0]
            try:
                found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_DGRAM)
            except OSError as error:
                log.warning("the provider %s has no address: %s", host, error)
            else:
                self._provider = frozenset(ipaddress.ip_address(address[0]) for *_, address in found)
