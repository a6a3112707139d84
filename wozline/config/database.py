"""Which PostgreSQL database to use. Without one, a study keeps a SQLite file in its folder."""

import os

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from wozline.errors import WozlineError

DATABASE_URL = "WOZLINE_DATABASE_URL"
DATABASE_PASSWORD = "WOZLINE_DATABASE_PASSWORD"
_SSL_MODES = ("disable", "prefer", "require", "verify-full")


def database_url() -> URL | None:
    """No message repeats any part of it, since a password may stand anywhere in a faulty one."""
    if not (text := os.environ.get(DATABASE_URL)):
        return None
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if (
        url is None
        or url.get_backend_name() not in ("postgresql", "postgres")
        or not (url.username and url.host and url.database)
        or "@" in url.host + url.database
        or not 0 < (url.port or 1) < 2**16
    ):
        raise WozlineError(
            f"{DATABASE_URL} must read postgresql://USER@HOST:PORT/DATABASE. "
            f"Give the password in {DATABASE_PASSWORD}."
        )
    if url.query.keys() - {"sslmode", "sslrootcert"} or url.query.get("sslmode", "prefer") not in _SSL_MODES:
        raise WozlineError(f"{DATABASE_URL} takes only sslrootcert, and sslmode: {', '.join(_SSL_MODES)}.")
    return url.set(drivername="postgresql", password=url.password or os.environ.get(DATABASE_PASSWORD, ""))
