"""Who may call over SIP."""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator
from ipaddress import IPv4Address, IPv6Address

from wozline.config.address import is_loopback
from wozline.config.lines import SipSettings

Host = IPv4Address | IPv6Address
_LOOK_UP_SECONDS = 300
_REGISTRARS = 8

log = logging.getLogger(__name__)


class Admission:
    """Judges by the address that a request came from, never by what the request says of itself."""

    def __init__(self, settings: SipSettings) -> None:
        self._settings = settings
        self._open = settings.open or (
            is_loopback(settings.host) and not (settings.allow or settings.provider)
        )
        self._provider: frozenset[Host] = frozenset()
        self._registrars: tuple[Host, ...] = ()

    def admits(self, address: Host) -> bool:
        return (
            self._open
            or address in self._provider
            or address in self._registrars
            or any(address in network for network in self._settings.allow)
        )

    def trust(self, registrar: Host) -> None:
        """SRV records can lead a registration, and so the calls, to a host that the domain does not name."""
        if registrar not in self._registrars:
            self._registrars = (registrar, *self._registrars)[:_REGISTRARS]

    @contextlib.asynccontextmanager
    async def following_provider(self) -> AsyncIterator[None]:
        """A provider's addresses change over the months that a station runs."""

        async def follow() -> None:
            while True:
                await asyncio.sleep(_LOOK_UP_SECONDS)
                await self._look_up_provider()

        await self._look_up_provider()
        following = asyncio.create_task(follow())
        try:
            yield
        finally:
            following.cancel()

    async def _look_up_provider(self) -> None:
        if provider := self._settings.provider:
            host = (provider.proxy or provider.domain).partition(":")[0]
            try:
                found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_DGRAM)
            except (OSError, UnicodeError) as error:
                log.warning("the provider %s has no address: %s", host, error)
            else:
                self._provider = frozenset(ipaddress.ip_address(address[0]) for *_, address in found)
