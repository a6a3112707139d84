"""The limit on guessing passwords."""

import math
import time
from collections import deque

from aiohttp import web

WINDOW_SECONDS = 300
PER_ACCOUNT = 5
PER_VISITOR = 20


class Attempts:
    """An attempt counts from its start, so that many at once get no further than one by one."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, str, str]] = deque()  # when, by whom, for which account

    def begin(self, visitor: str, account: str) -> None:
        now = time.monotonic()
        while self._recent and self._recent[0][0] < now - WINDOW_SECONDS:
            self._recent.popleft()
        by_visitor = [at for at, who, _ in self._recent if who == visitor]
        for_account = [at for at, _, name in self._recent if name == account]
        for times, limit in ((by_visitor, PER_VISITOR), (for_account, PER_ACCOUNT)):
            if len(times) >= limit:
                wait = math.ceil(times[0] + WINDOW_SECONDS - now)
                raise web.HTTPTooManyRequests(
                    text=f"Too many attempts. Try again in {math.ceil(wait / 60)} min.",
                    headers={"Retry-After": str(wait)},
                )
        self._recent.append((now, visitor, account))

    def succeeded(self, account: str) -> None:
        self._recent = deque(attempt for attempt in self._recent if attempt[2] != account)
