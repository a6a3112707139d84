"""Telling the world outside about alarms."""

import asyncio
import logging
import os
from collections import deque

import aiohttp

from wozline.errors import WozlineError
from wozline.wizard_ui.monitoring.alarms import Alarm

URL = "WOZLINE_ALARM_WEBHOOK"  # Chat services put their secret in the address.
_MAX_UNSENT = 200
_LONGEST_PAUSE_SECONDS = 300

log = logging.getLogger(__name__)


class Webhook:
    def __init__(self, study_name: str) -> None:
        self._url = os.environ.get(URL, "")
        if self._url and not self._url.startswith(("http://", "https://")):
            raise WozlineError(f"{URL} must start with https:// or http://.")
        self._study_name = study_name
        self._unsent: deque[dict[str, object]] = deque(maxlen=_MAX_UNSENT)
        self._wake = asyncio.Event()

    def send(self, alarm: Alarm, raised: bool) -> None:
        if self._url:
            text = f"{self._study_name}: {alarm.message if raised else f'The {alarm.name} alarm is over.'}"
            since = alarm.since.isoformat(timespec="seconds")
            self._unsent.append(
                {
                    "study": self._study_name,
                    "alarm": alarm.name,
                    "raised": raised,
                    "since": since,
                    "text": text,
                }
            )
            self._wake.set()

    async def run(self) -> None:
        """Delivers in order, and keeps trying: the network may be what the alarm is about."""
        pause = 1
        while await self._wake.wait():
            self._wake.clear()
            while self._unsent:
                if await self._post(self._unsent[0]):
                    self._unsent.popleft()
                    pause = 1
                else:
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _post(self, message: dict[str, object]) -> bool:
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10), trust_env=True) as session,
                session.post(self._url, json=message, allow_redirects=False) as response,
            ):
                if 200 <= response.status < 300:
                    return True
                cause = f"status {response.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = type(error).__name__  # Its text would show the address.
        log.error("the webhook did not take an alarm, and is tried again: %s", cause)
        return False
