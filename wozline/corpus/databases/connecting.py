"""Connections to PostgreSQL that notice a dead peer, and whose errors are fit for a log."""

import socket
import ssl
from typing import Any

import pg8000
from sqlalchemy import URL
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError, OperationalError

from wozline.corpus.databases.database import WAIT_SECONDS

_CONNECT_SECONDS = 8
_NUMERIC = 1700
# Both ends give up on a silent peer in about 10 s, so that a machine that dies keeps no lock.
_KEEPALIVE = {"TCP_KEEPIDLE": 4, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 10_000}
_SETTINGS = {
    "tcp_keepalives_idle": 4,
    "tcp_keepalives_interval": 2,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 10_000,
    "lock_timeout": WAIT_SECONDS * 1000,
    "client_encoding": "UTF8",
    "datestyle": "ISO",
}
# Classes of SQLSTATE: connection, read-only standby, deadlock, resources, lock, shutdown and disk.
_PASSING = ("08", "25006", "40", "53", "55P03", "57", "58")


def connect(url: URL) -> Any:
    try:
        tls = _tls(url)
        link = socket.create_connection((url.host, url.port or 5432), _CONNECT_SECONDS)
    except OSError as error:
        raise pg8000.InterfaceError(str(error)) from None
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):
            link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    try:
        connection = pg8000.Connection(
            url.username,
            host=url.host,
            database=url.database,
            password=url.password,
            sock=link,
            ssl_context=tls,
            application_name="wozline",
        )
    except (OSError, pg8000.Error) as error:
        link.close()
        raise pg8000.InterfaceError(_message(error)) from None
    except (KeyError, ValueError):
        link.close()
        raise pg8000.InterfaceError("what answers there is not PostgreSQL") from None
    # The limit would cut a long query short. With TLS, the driver holds another socket than ours.
    connection._usock.settimeout(None)
    # Sums and means are plain numbers, as they are in SQLite.
    connection.register_in_adapter(
        _NUMERIC, lambda digits: int(digits) if digits.lstrip("-").isdecimal() else float(digits)
    )
    connection.run("; ".join(f"SET {name} = {value}" for name, value in _SETTINGS.items()))
    connection.commit()
    return connection


def plain_error(context: ExceptionContext) -> Exception | None:
    """The server's details quote whole rows, and the driver has one class for nearly every cause."""
    error, wrapped = context.original_exception, context.sqlalchemy_exception
    if context.is_pre_ping or not isinstance(wrapped, DBAPIError):
        return None
    fields = error.args[0] if error.args and isinstance(error.args[0], dict) else {}
    passing = isinstance(error, pg8000.InterfaceError) or fields.get("C", "").startswith(_PASSING)
    error.args = (_message(error),)
    error.__context__ = None
    return (OperationalError if passing else type(wrapped))(context.statement, None, error)


def _message(error: BaseException) -> str:
    return str(error.args[0]["M"] if error.args and isinstance(error.args[0], dict) else error)


def _tls(url: URL) -> ssl.SSLContext | bool | None:
    authority = url.query.get("sslrootcert")
    mode = url.query.get("sslmode", "prefer")
    if mode == "verify-full" or authority:
        return ssl.create_default_context(cafile=str(authority) if authority else None)
    return {"disable": False, "prefer": None, "require": True}[str(mode)]
