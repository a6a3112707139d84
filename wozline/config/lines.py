"""Settings of the lines that calls arrive by, and of the calls themselves."""

from typing import Self

from pydantic import Field, IPvAnyAddress, IPvAnyNetwork, model_validator

from wozline.config.address import Address, Port, WebAddress, is_loopback
from wozline.config.section import Section


class Provider(Section):
    """A SIP provider or PBX to register with."""

    domain: str = Field(pattern=r"^[A-Za-z0-9.-]+(:\d+)?$")
    user: str = Field(pattern=r"^[\w.+-]+$")
    auth_user: str | None = Field(None, pattern=r"^[\w.+@-]+$")
    proxy: str | None = Field(None, pattern=r"^[A-Za-z0-9.-]+(:\d+)?$")
    register_seconds: int = Field(300, ge=10)


class SipSettings(Address):
    port: Port = 5060
    provider: Provider | None = None
    allow: tuple[IPvAnyNetwork, ...] = ()
    open: bool = False
    public_address: IPvAnyAddress | None = None

    @property
    def uri(self) -> str:
        """Any other user name reaches the station too."""
        return f"sip:desk@{self.authority}"

    @model_validator(mode="after")
    def _somebody_may_call(self) -> Self:
        if not (is_loopback(self.host) or self.provider or self.allow or self.open):
            raise ValueError(
                f"on {self.host} nobody could call. Name a provider, list addresses under allow, "
                "or let anyone call with open = true."
            )
        return self


class PhoneSettings(WebAddress):
    """The browser phone."""

    port: Port = 8081
    enabled: bool = True


class CallSettings(Section):
    max_calls: int = Field(64, ge=1)
    max_seconds: float = Field(900, gt=0, le=4 * 3600)
    pause_seconds: float = Field(0.9, ge=0.2, le=5)
    max_turn_seconds: float = Field(60, ge=2, le=110)
    silence_seconds: float = Field(7, gt=0)
    hold_seconds: float = Field(3, gt=0)
    recognition_seconds: float = Field(8, ge=0)
    min_confidence: float = Field(0.3, ge=0, le=1)
    pickup_seconds: float = Field(6, ge=0)
    wizard_seconds: float = Field(45, gt=0)
