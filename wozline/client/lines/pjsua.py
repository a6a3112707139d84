"""SIP on pjsua2, for sites that build PJSIP themselves. The stack is polled from the media loop."""

import asyncio
import contextlib
import ipaddress
import re
from collections import deque
from collections.abc import AsyncIterator
from pathlib import Path

import pjsua2 as pj

from wozline.client.lines import pjsua_settings
from wozline.client.lines.admission import Admission, Host
from wozline.client.lines.line import SYNTHETIC_HEADER, Switchboard
from wozline.client.lines.listening import free_host
from wozline.client.lines.pjsua_call import PjsuaConnection, Port
from wozline.client.lines.registration import Registration
from wozline.config.address import is_loopback
from wozline.config.lines import SipSettings
from wozline.errors import WozlineError

_FIRST_SAFE_VERSION = (2, 17)
_POLL_SECONDS = 0.01
_SYNTHETIC = re.compile(rf"^{SYNTHETIC_HEADER} *: *([^\r\n]*)", re.IGNORECASE | re.MULTILINE)


def _source(message: pj.SipRxData) -> Host:
    return ipaddress.ip_address(message.srcAddress.rpartition(":")[0])


class _Account(pj.Account):  # type: ignore[misc]
    def __init__(self, settings: SipSettings, switchboard: Switchboard) -> None:
        super().__init__()
        self.admission = Admission(settings)
        self.registration = Registration(switchboard, self.admission)
        self._switchboard = switchboard
        self._dead_seconds = settings.dead_seconds
        self._arrived: deque[tuple[PjsuaConnection, bool]] = deque()
        self._connections: list[PjsuaConnection] = []
        self._spare_ports: deque[Port] = deque()
        self._retry: asyncio.TimerHandle | None = None
        self._closing = False

    def onIncomingCall(self, event: pj.OnIncomingCallParam) -> None:
        connection = PjsuaConnection(self, event.callId, self._spare_ports, self._dead_seconds)
        self._connections = [*(other for other in self._connections if not other.over), connection]
        synthetic = _SYNTHETIC.search(event.rdata.wholeMsg)
        connection.declare(synthetic[1] if synthetic else None)
        self._arrived.append((connection, self.admission.admits(_source(event.rdata))))

    def onIncomingSubscribe(self, request: pj.OnIncomingSubscribeParam) -> None:
        request.code = pj.PJSIP_SC_FORBIDDEN

    def onRegState(self, event: pj.OnRegStateParam) -> None:
        if self._closing:
            return
        if event.code // 100 == 2:
            self.registration.gained(_source(event.rdata))
        else:
            self._register_later(event.code)

    def ring(self) -> None:
        """Outside the callback, in which the stack is still setting the call up."""
        while self._arrived:
            connection, admitted = self._arrived.popleft()
            if admitted:
                self._switchboard.ring(connection)
            else:
                connection.end(pj.PJSIP_SC_FORBIDDEN)

    def close(self) -> None:
        self._closing = True
        if self._retry:
            self._retry.cancel()
        for connection in self._connections:
            connection.end(pj.PJSIP_SC_SERVICE_UNAVAILABLE)
        self.shutdown()

    def _register_later(self, status: int | None) -> None:
        self._retry = asyncio.get_running_loop().call_later(self.registration.lost(status), self.register)

    def register(self) -> None:
        try:
            self.setRegistration(True)
        except pj.Error:
            self._register_later(None)


class PjsuaLine:
    def __init__(self, settings: SipSettings, folder: Path, max_calls: int) -> None:
        self._settings = settings
        self._folder = folder
        self._max_calls = max_calls

    @contextlib.asynccontextmanager
    async def open(self, switchboard: Switchboard) -> AsyncIterator[str]:
        settings = self._settings
        endpoint = pj.Endpoint()
        async with contextlib.AsyncExitStack() as opened:
            # The stack allows one endpoint, and an error's traceback would keep this one alive.
            opened.callback(endpoint.__swig_destroy__, endpoint)
            self._refuse_old_version(endpoint.libVersion())
            host = free_host(settings)
            if ":" in host:
                raise WozlineError(f"The pjsua2 line takes IPv4 only, and sip.host is {host}.")
            account = _Account(settings, switchboard)
            await opened.enter_async_context(account.admission.following_provider())
            try:
                pjsua_settings.start(endpoint, settings, host, self._folder, self._max_calls)
                account.create(pjsua_settings.account(settings, host))
            except pj.Error as error:
                raise WozlineError(f"pjsua2 could not start: {error.reason}") from None
            opened.callback(account.close)
            opened.callback(asyncio.create_task(self._poll(endpoint, account)).cancel)
            if settings.provider:
                account.register()
                await account.registration.first_outcome()
            yield settings.uri

    def _refuse_old_version(self, version: pj.Version) -> None:
        if (version.major, version.minor) < _FIRST_SAFE_VERSION and not is_loopback(self._settings.host):
            raise WozlineError(
                f"PJSIP {version.full} has published remote vulnerabilities, so it will not listen on "
                f"{self._settings.host}. Build 2.17 or later as docs/pjsua2.md describes, "
                'or set sip.stack = "baresip".'
            )

    async def _poll(self, endpoint: pj.Endpoint, account: _Account) -> None:
        while True:
            handled = endpoint.libHandleEvents(0)
            account.ring()
            await asyncio.sleep(0 if handled > 0 else _POLL_SECONDS)
