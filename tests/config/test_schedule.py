from datetime import datetime

import pytest

from wozline.config.schedule import Schedule

SCHEDULE = Schedule.model_validate(
    {
        "time_zone": "Europe/Rome",
        "staffed": {"fri": ["09:00-13:00", "22:00-02:00"], "mon": ["9.00 - 13.00"]},
        "holidays": ["2027-04-05"],
    }
)


@pytest.mark.parametrize(
    ("moment", "staffed"),
    [
        ("2027-03-26T07:30Z", False),
        ("2027-03-26T08:00Z", True),
        ("2027-03-26T12:00Z", False),
        ("2027-03-27T00:30Z", True),  # Friday's night shift, on Saturday
        ("2027-03-27T01:00Z", False),
        ("2027-03-29T07:30Z", True),  # the clocks have gone forward
        ("2027-03-29T11:30Z", False),
        ("2027-04-05T09:00Z", False),  # a holiday
    ],
)
def test_staffed_hours_follow_the_local_clock(moment, staffed):
    assert SCHEDULE.is_staffed(datetime.fromisoformat(moment)) is staffed
