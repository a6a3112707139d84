"""Secrets come from the environment, so that a study folder can be shared."""

import hmac
import os
import secrets
from pathlib import Path

from filelock import FileLock

from wozline.config.address import is_loopback
from wozline.errors import WozlineError

LINK_SECRET = "WOZLINE_SECRET"
SIP_PASSWORD = "WOZLINE_SIP_PASSWORD"
TWILIO_TOKEN = "WOZLINE_TWILIO_TOKEN"
_SHORTEST = 16


def link_secret() -> str | None:
    """What the roles prove themselves to each other with."""
    return os.environ.get(LINK_SECRET) or None


def require_secret_off_loopback(role: str, host: str) -> None:
    if not is_loopback(host) and len(link_secret() or "") < _SHORTEST:
        raise WozlineError(
            f"The {role} would listen on {host}, where other machines can reach it. "
            f"Set {LINK_SECRET} to the same {_SHORTEST} or more characters for every role."
        )


def sip_password() -> str:
    if password := os.environ.get(SIP_PASSWORD):
        return password
    raise WozlineError(f"study.toml names a SIP provider, so set {SIP_PASSWORD} to that account's password.")


def twilio_token() -> str:
    if token := os.environ.get(TWILIO_TOKEN):
        return token
    raise WozlineError(f"study.toml turns Twilio on, so set {TWILIO_TOKEN} to the account's auth token.")


def hub_token(data: Path) -> str:
    """What a client shows the hub. Without a shared secret, it is being able to read the study's data.

    Loopback alone would not do: other users of the machine, and web pages, can reach it too.
    """
    if secret := link_secret():
        return hmac.new(secret.encode(), b"hub", "sha256").hexdigest()
    data.mkdir(mode=0o700, exist_ok=True)
    path = data / "hub-token"
    with FileLock(data / "hub-token.lock", mode=0o600):
        if not path.exists():
            path.touch(0o600)
            path.write_text(secrets.token_hex(32))
        return path.read_text()
