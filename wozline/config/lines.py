"""Settings of the lines that calls arrive by, and of the calls themselves."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, IPvAnyAddress, IPvAnyNetwork, model_validator

from wozline.config.address import Address, Port, TlsAddress, WebAddress, is_loopback
from wozline.config.section import Section

Transport = Literal["udp", "tcp", "tls"]
_FEWEST_RTP_PORTS = 20


class Provider(Section):
    """A SIP provider or PBX to register with."""

    domain: str = Field(pattern=r"^[A-Za-z0-9.-]+(:\d+)?$")
    user: str = Field(pattern=r"^[\w.+-]+$")
    auth_user: str | None = Field(None, pattern=r"^[\w.+@-]+$")
    proxy: str | None = Field(None, pattern=r"^[A-Za-z0-9.-]+(:\d+)?$")
    transport: Transport = "udp"
    register_seconds: int = Field(60, ge=10)


class SipSettings(TlsAddress):
    port: Port = 5060
    stack: Literal["baresip", "pjsua2"] = "baresip"
    transports: tuple[Transport, ...] = Field(("udp", "tcp"), min_length=1)
    ca: Path | None = None
    srtp: Literal["optional", "required"] = "optional"
    provider: Provider | None = None
    allow: tuple[IPvAnyNetwork, ...] = ()
    open: bool = False
    public_address: IPvAnyAddress | None = None
    media_address: IPvAnyAddress | None = None
    rtp_ports: tuple[Port, Port] = (10000, 20000)
    dead_seconds: float = Field(60, ge=1)

    @property
    def uri(self) -> str:
        """Any other user name reaches the station too."""
        if "udp" in self.transports:
            return f"sip:desk@{self.authority}"
        first = self.transports[0]
        return f"sip:desk@{self.address_of(first).authority};transport={first}"

    def address_of(self, transport: Transport) -> Address:
        """TLS takes the next port, as 5061 follows 5060."""
        return Address(host=self.host, port=self.port + (transport == "tls"))

    @model_validator(mode="after")
    def _somebody_may_call(self) -> Self:
        if not (is_loopback(self.host) or self.provider or self.allow or self.open):
            raise ValueError(
                f"on {self.host} nobody could call. Name a provider, list addresses under allow, "
                "or let anyone call with open = true."
            )
        return self

    @model_validator(mode="after")
    def _transports_can_work(self) -> Self:
        outgoing = self.provider.transport if self.provider else None
        if outgoing and outgoing not in self.transports:
            raise ValueError(f'the provider is reached by "{outgoing}", so list that under transports.')
        if "tls" in self.transports and not (self.certificate or outgoing == "tls"):
            raise ValueError('"tls" needs a certificate and key, or a provider with transport = "tls".')
        if "tls" not in self.transports and self.certificate:
            raise ValueError('the certificate is of no use until "tls" is listed under transports.')
        if "tls" in self.transports and self.port == 65535:
            raise ValueError("TLS takes the port after this one, and there is none.")
        return self

    @model_validator(mode="after")
    def _rtp_ports_leave_room(self) -> Self:
        if self.rtp_ports[1] - self.rtp_ports[0] < _FEWEST_RTP_PORTS:
            raise ValueError(
                f"rtp_ports is a first and a last port, at least {_FEWEST_RTP_PORTS} apart. "
                "Allow four ports for each call."
            )
        return self


class AudioSocketSettings(Address):
    """Asterisk connects here. The protocol has no authentication."""

    port: Port = 9092
    enabled: bool = False
    allow: tuple[IPvAnyNetwork, ...] = ()

    @model_validator(mode="after")
    def _asterisk_is_named(self) -> Self:
        if self.enabled and not (is_loopback(self.host) or self.allow):
            raise ValueError(f"on {self.host} anyone could call. List Asterisk's addresses under allow.")
        return self


class TwilioSettings(Section):
    """Twilio reaches the browser phone's port, by that one's public URL."""

    enabled: bool = False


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
