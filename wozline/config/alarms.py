"""When the station asks for a person's attention."""

from pydantic import Field

from wozline.config.section import Section


class AlarmSettings(Section):
    free_gigabytes: float = Field(2, ge=0)
    backlog_turns: int = Field(200, ge=0)
    minutes_per_day: float | None = Field(None, ge=0)
    patience_seconds: float = Field(15, ge=0)
