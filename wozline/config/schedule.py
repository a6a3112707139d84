"""When wizards are at their desks."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator

from wozline.config.section import Section

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_DAYS: tuple[Day, ...] = get_args(Day)
_DAY = 24 * 60


class Shift(NamedTuple):
    """Minutes on the wall clock from its day's midnight. A night shift ends on the next day."""

    start: int
    end: int


def _shift(text: Any) -> Shift:
    clock = r"\s*([01]?\d|2[0-3]|24(?=[:.]00))[:.]([0-5]\d)\s*"
    if not (match := re.fullmatch(f"{clock}[-–]{clock}", str(text))):
        raise ValueError(f'"{text}" is not a shift. Write it like "09:00-13:00".')
    start, end = (int(match[i]) * 60 + int(match[i + 1]) for i in (1, 3))
    if start == end:
        raise ValueError(f'"{text}" ends when it starts. A whole day is "00:00-24:00".')
    return Shift(start, end if end > start else end + _DAY)


class Schedule(Section):
    time_zone: ZoneInfo = ZoneInfo("UTC")
    staffed: dict[Day, tuple[Annotated[Shift, BeforeValidator(_shift)], ...]] = {}
    holidays: tuple[date, ...] = ()

    def is_staffed(self, moment: datetime) -> bool:
        local = moment.astimezone(self.time_zone)
        minute = local.hour * 60 + local.minute
        today = local.date()
        return self._covers(today, minute) or self._covers(today - timedelta(days=1), minute + _DAY)

    def _covers(self, day: date, minute: int) -> bool:
        shifts = () if day in self.holidays else self.staffed.get(_DAYS[day.weekday()], ())
        return any(shift.start <= minute < shift.end for shift in shifts)
