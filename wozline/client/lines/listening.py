"""What is checked before either SIP stack starts, since neither would name the cause of a failure."""

import socket
import ssl
from pathlib import Path

from wozline.config.lines import SipSettings
from wozline.errors import WozlineError


def free_host(settings: SipSettings) -> str:
    """The numeric address to listen on, once all its ports have been found free."""
    for transport in settings.transports:
        wanted = settings.address_of(transport)
        try:
            family, *_, address = socket.getaddrinfo(wanted.host, wanted.port)[0]
            if transport == "udp":
                with socket.socket(family, socket.SOCK_DGRAM) as probe:
                    probe.bind(address)
            else:
                socket.create_server(address, family=family).close()
        except OSError as error:
            raise wanted.cannot_listen("The SIP line", error) from None
    return str(address[0])


def authorities(settings: SipSettings, folder: Path) -> Path:
    """The file of certificates that a peer's is checked against: the study's, or else the system's."""
    path = folder / settings.ca if settings.ca else ssl.get_default_verify_paths().cafile
    if path is None:
        raise WozlineError("This system has no file of certificate authorities. Name one as sip.ca.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError as error:
        raise WozlineError(f"study.toml: sip.ca: {path} holds no PEM certificates: {error}") from None
    return Path(path)
