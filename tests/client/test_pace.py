import asyncio

import pytest

from wozline.client.pace import Pace


@pytest.mark.parametrize(
    ("calls", "urgent", "wakes_at"),
    [(1, False, 0.02), (24, False, 0.04), (500, False, 0.06), (500, True, 0.02)],
)
async def test_calls_in_a_crowd_wake_more_rarely_unless_a_wizard_listens(
    calls, urgent, wakes_at, monkeypatch
):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    with monkeypatch.context() as patch:
        patch.setattr(asyncio, "sleep", sleep)
        patch.setattr(asyncio.get_running_loop(), "time", lambda: 0.005)
        await Pace(range(calls)).tick(urgent)
    assert slept == [pytest.approx(wakes_at - 0.005)]
