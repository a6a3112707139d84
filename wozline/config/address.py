"""Where a role listens, and where the others find it."""

import ipaddress
import os
import socket
import ssl
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from wozline.config.section import Section
from wozline.errors import WozlineError

LOOPBACK = "127.0.0.1"
_CERTIFICATE_END = "-----END CERTIFICATE-----"
Port = Annotated[int, Field(ge=1, le=65535)]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


class Address(Section):
    host: str = LOOPBACK
    port: Port

    @property
    def reachable_host(self) -> str:
        """A role that listens on every address is reached, from its own machine, on loopback."""
        return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host)

    @property
    def authority(self) -> str:
        host = self.reachable_host
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    def cannot_listen(self, what: str, error: OSError) -> WozlineError:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        return WozlineError(
            f"{what} cannot listen on {self.host}:{self.port}: {cause}. "
            "Stop what uses that port, or choose another host or port in study.toml."
        )


class TlsAddress(Address):
    certificate: Path | None = None
    key: Path | None = None

    @model_validator(mode="after")
    def _certificate_has_its_key(self) -> Self:
        if (self.certificate is None) != (self.key is None):
            raise ValueError("TLS needs both certificate and key.")
        return self

    def pinned(self, folder: Path) -> ssl.SSLContext | None:
        """For the other roles, which trust this one certificate whatever name they reach it by."""
        if self.certificate is None:
            return None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
        try:
            # The rest of a chain belongs to an authority, which signs for strangers too.
            own = (folder / self.certificate).read_text("ascii").partition(_CERTIFICATE_END)
            context.load_verify_locations(cadata=own[0] + own[1])
        except (OSError, ValueError) as error:
            raise WozlineError(f"study.toml: {self.certificate} is no PEM certificate: {error}") from None
        return context

    def tls(self, folder: Path) -> ssl.SSLContext | None:
        if self.certificate is None or self.key is None:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(folder / self.certificate, folder / self.key)
        except OSError as error:
            raise WozlineError(
                f"study.toml: {self.certificate} and {self.key} are no PEM certificate and key: {error}"
            ) from None
        return context


class WebAddress(TlsAddress):
    """Browsers give a page the microphone only on loopback or over HTTPS."""

    public_url: str | None = Field(None, pattern=r"^https?://[^/\s]+$")

    @property
    def direct_url(self) -> str:
        return f"{'https' if self.certificate else 'http'}://{self.authority}"

    @property
    def url(self) -> str:
        """What people open."""
        return self.public_url or self.direct_url
