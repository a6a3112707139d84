"""How much a study means to collect, in all and from each kind of speaker."""

import re
from typing import Annotated

from pydantic import Field, StringConstraints

from wozline.config.section import Section

_NUMBER = r"\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:[-–]\s*({_NUMBER})|\+)")


class Quota(Section):
    speakers: int | None = Field(None, gt=0)
    calls: int | None = Field(None, gt=0)
    turns: int | None = Field(None, gt=0)
    hours: float | None = Field(None, gt=0)  # of callers' speech


class Quotas(Quota):
    # By an attribute of the speaker list, and then by a group of its values.
    by: dict[Annotated[str, StringConstraints(to_lower=True)], dict[str, Quota]] = {}


def is_in_group(value: str, group: str) -> bool:
    """A group is a value in any letter case, a range such as 18-30 or 60+, or several with | between."""
    value = value.strip().casefold()
    for choice in (choice.strip().casefold() for choice in group.split("|")):
        if choice == value:
            return True
        span = _RANGE.fullmatch(choice)
        if (
            span
            and re.fullmatch(_NUMBER, value)
            and float(span[1]) <= float(value) <= float(span[2] or "inf")
        ):
            return True
    return False
