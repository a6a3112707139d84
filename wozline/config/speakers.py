"""Settings of consent, and of what is kept about people."""

import hashlib
from typing import Annotated

from pydantic import Field, StringConstraints

from wozline.config.section import Section


class ConsentSettings(Section):
    version: Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,40}$")] = "1"

    def version_of(self, wording: str) -> str:
        """A reworded request is a new version, even if nobody remembers to say so."""
        return f"{self.version}-{hashlib.sha256(wording.encode()).hexdigest()[:6]}"


class PrivacySettings(Section):
    retention_days: int | None = Field(None, ge=1, le=36_500)
    keep_phone_numbers: bool = False
    # Further columns of a speaker list that point to a person, and so must never be exported.
    identifying: tuple[str, ...] = ()
