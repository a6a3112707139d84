"""The state of a registration with a provider, and when to try again."""

import asyncio
import contextlib
import logging

from wozline.client.lines.admission import Admission, Host
from wozline.client.lines.line import Switchboard
from wozline.config.secrets import SIP_PASSWORD
from wozline.errors import WozlineError

_REFUSALS = (401, 403, 407)
_FIRST_SECONDS = 10
_LONGEST_RETRY_SECONDS = 30
_REFUSED_RETRY_SECONDS = 120  # providers ban an address that keeps sending a wrong password

log = logging.getLogger(__name__)


class Registration:
    """A stack reports from whichever thread it runs on."""

    def __init__(self, switchboard: Switchboard, admission: Admission) -> None:
        self._switchboard = switchboard
        self._admission = admission
        self._loop = asyncio.get_running_loop()
        self._first: asyncio.Future[int | None] = self._loop.create_future()
        self._failures = 0
        self._up: bool | None = None

    def gained(self, registrar: Host) -> None:
        self._failures = 0
        self._admission.trust(registrar)
        self._loop.call_soon_threadsafe(self._report, 200)

    def lost(self, status: int | None) -> float:
        """The seconds to wait before the next try. There is no status when nothing answered."""
        self._failures += 1
        self._loop.call_soon_threadsafe(self._report, status)
        if status in _REFUSALS and self._failures > 1:
            return _REFUSED_RETRY_SECONDS
        return min(_LONGEST_RETRY_SECONDS, 1 << min(self._failures - 1, 5))

    async def first_outcome(self) -> None:
        """A provider that is away is waited for, so only a refused account stops the station."""
        with contextlib.suppress(TimeoutError):
            if await asyncio.wait_for(self._first, _FIRST_SECONDS) in _REFUSALS:
                raise WozlineError(
                    f"The provider refused the account: check sip.provider and {SIP_PASSWORD}."
                )

    def _report(self, status: int | None) -> None:
        if not self._first.done():
            self._first.set_result(status)
        if (up := status == 200) != self._up:
            self._up = up
            self._switchboard.registration(up)
            if up:
                log.info("registered with the provider")
            else:
                log.warning("not registered: %s", status or "no answer, or no trusted TLS connection")
