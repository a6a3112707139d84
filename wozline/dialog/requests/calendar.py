"""Dates as MM-DD, or XX-DD where no month was said, and hours as HH:MM."""

import re
from datetime import date, timedelta

from wozline.understanding.values import LEAP_YEAR, NO_MONTH


def is_hour(value: object) -> bool:
    return bool(re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", str(value)))


def is_date(value: object) -> bool:
    try:
        return len(str(value)) == len("MM-DD") and bool(date.fromisoformat(f"{LEAP_YEAR}-{value}"))
    except ValueError:
        return False


def lacks_month(value: object) -> bool:
    return str(value).startswith(NO_MONTH) and is_date(f"01{str(value)[2:]}")


def is_same(said: object, held: object) -> bool:
    return said == held or (lacks_month(said) and str(said)[2:] == str(held)[2:])


def next_day(value: object, since: date) -> date:
    days = (since + timedelta(ahead) for ahead in range(9 * 366))
    return next(day for day in days if is_same(value, f"{day:%m-%d}"))
