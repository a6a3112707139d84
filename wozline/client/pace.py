"""How often calls look at their lines."""

import asyncio
from collections.abc import Sized

_PACKET_SECONDS = 0.02
_CROWD = 24  # Each such number of calls makes a tick one packet longer.
_MOST_PACKETS = 3


class Pace:
    """A tick costs much the same whatever its length, so in a crowd calls take longer ones."""

    def __init__(self, calls: Sized) -> None:
        self._calls = calls

    async def tick(self, urgent: bool) -> None:
        """All calls wake on one grid, so the loop wakes once for them all."""
        packets = 1 if urgent else min(_MOST_PACKETS, 1 + len(self._calls) // _CROWD)
        seconds = packets * _PACKET_SECONDS
        await asyncio.sleep(seconds - asyncio.get_running_loop().time() % seconds)
