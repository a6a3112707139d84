from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from wozline.config.alarms import AlarmSettings
from wozline.protocol.hub import Status
from wozline.wizard_ui.monitoring.alarms import Alarms
from wozline.wizard_ui.monitoring.readings import Reading, Stored

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
USAGE = {"memory_bytes": 1, "cpu_seconds": 1, "descriptors": 1, "threads": 1}
CLIENT = Status(client="a", room=1, registered=True, answered=0, refused={}, **USAGE)
WELL = Reading((CLIENT,), 10**10, True, Stored(waiting_turns=200, minutes_today=600))
TROUBLES = {
    "no-client": {"clients": ()},
    "registration": {"clients": (CLIENT, CLIENT.model_copy(update={"registered": False}))},
    "disk": {"free_bytes": 19 * 10**8},
    "no-audio": {"silent_call": True},
    "server": {"server_up": False},
    "database": {"stored": None},
    "backlog": {"stored": Stored(201, 0)},
    "budget": {"stored": Stored(0, 601)},
}


def changes(*readings):
    """What changes at each reading, ten seconds apart."""
    alarms = Alarms(AlarmSettings(minutes_per_day=600))
    return [
        [(alarm.name, alarm.name in alarms.raised) for alarm in alarms.update(reading, moment)]
        for step, reading in enumerate(readings)
        for moment in [NOON + timedelta(seconds=10 * step)]
    ]


@pytest.mark.parametrize("name", TROUBLES)
def test_a_lasting_trouble_is_raised_once_and_cleared_once(name):
    bad = replace(WELL, **TROUBLES[name])
    assert changes(*[bad] * 4, *[WELL] * 4) == [[], [], [(name, True)], [], [], [], [(name, False)], []]


def test_a_flicker_neither_raises_nor_clears():
    bad = replace(WELL, server_up=False)
    assert not any(changes(bad, WELL, bad, WELL, bad))
    assert not any(changes(bad, bad, bad, WELL, bad, WELL, bad)[3:])
