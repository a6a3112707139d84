"""Which troubles a reading shows, and when one becomes an alarm. No I/O."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from wozline.config.alarms import AlarmSettings
from wozline.wizard_ui.monitoring.readings import Reading

NAMES = ("no-client", "registration", "disk", "no-audio", "server", "database", "backlog", "budget")


@dataclass(frozen=True)
class Alarm:
    name: str
    message: str
    since: datetime


def troubles(reading: Reading, limits: AlarmSettings) -> Iterator[tuple[str, str]]:
    if not reading.clients:
        yield "no-client", "No telephone client is running, so nobody can call."
    if any(client.registered is False for client in reading.clients):
        yield "registration", "The line is not registered with its provider, so calls cannot arrive."
    if reading.free_bytes is None:
        yield "disk", "The study's disk does not answer, so calls cannot be recorded."
    elif (free := reading.free_bytes / 1e9) < limits.free_gigabytes:
        yield "disk", f"Only {free:.1f} GB of disk are free. Calls are refused once they would not fit."
    if reading.silent_call:
        yield "no-audio", "No audio comes in from a caller. Check the firewall and sip.public_address."
    if not reading.server_up:
        yield "server", "The speech server does not answer. Calls are recorded, and their turns wait."
    if (stored := reading.stored) is None:
        yield "database", "The database does not answer. Calls are recorded, and edits cannot be saved."
        return
    if stored.waiting_turns > limits.backlog_turns:
        yield "backlog", f"{stored.waiting_turns:,} turns wait for recognition."
    if (budget := limits.minutes_per_day) is not None and stored.minutes_today > budget:
        yield "budget", f"Today's calls took {stored.minutes_today:,.0f} minutes; the budget is {budget:g}."


class Alarms:
    """A trouble must last before it is raised, and stay away as long before it is cleared."""

    def __init__(self, limits: AlarmSettings) -> None:
        self.raised: dict[str, Alarm] = {}
        self._limits = limits
        self._changing_since: dict[str, datetime] = {}

    def update(self, reading: Reading, now: datetime) -> list[Alarm]:
        """Returns those that were raised or cleared just now."""
        found = dict(troubles(reading, self._limits))
        patience = timedelta(seconds=self._limits.patience_seconds)
        changed = []
        for name in NAMES:
            if (name in found) == (name in self.raised):
                self._changing_since.pop(name, None)
                if name in found:
                    self.raised[name] = Alarm(name, found[name], self.raised[name].since)
            elif now - self._changing_since.setdefault(name, now) >= patience:
                since = self._changing_since.pop(name)
                if name in found:
                    self.raised[name] = Alarm(name, found[name], since)
                changed.append(self.raised[name] if name in found else self.raised.pop(name))
        return changed
