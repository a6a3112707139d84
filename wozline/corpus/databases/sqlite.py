"""The default database: one file in the study's folder."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, event, text
from sqlalchemy.exc import OperationalError

from wozline.corpus.databases.database import WAIT_SECONDS, Database, StillRead
from wozline.errors import WozlineError

FILE = "corpus.sqlite"
_PRAGMAS = (
    f"busy_timeout={WAIT_SECONDS * 1000}",
    "journal_mode=WAL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "case_sensitive_like=ON",
)


class Sqlite(Database):
    def __init__(self, data: Path) -> None:
        self.path = data / FILE
        if not self.path.exists():
            self.path.touch(0o600)
        super().__init__(str(self.path), URL.create("sqlite", database=str(self.path)))
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def scrub(self) -> None:
        """Deleted rows linger in the log, and in pages that they were moved out of."""
        try:
            with closing(self.engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                if cursor.fetchall()[0][0]:
                    raise StillRead
        except sqlite3.OperationalError as error:
            raise OperationalError(None, None, error) from None

    def counters(self, connection: Connection) -> dict[str, int]:
        return dict(connection.execute(text("SELECT name, seq FROM sqlite_sequence")).all())

    def set_counters(self, connection: Connection, counters: Mapping[str, int]) -> None:
        connection.execute(text("DELETE FROM sqlite_sequence"))
        for table, last in counters.items():
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:t, :n)"), {"t": table, "n": last})

    def require_unused(self) -> None:
        """SQLite leaves its log mode only for a program that is alone."""
        self.engine.dispose()
        try:
            with closing(sqlite3.connect(self.path, timeout=1)) as connection:
                connection.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError:
            raise WozlineError(f"Another program has {self.path} open. Stop the station first.") from None

    def delete(self) -> None:
        self.engine.dispose()
        for path in sorted(self.path.parent.glob(f"{FILE}*")):
            path.unlink()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A writer takes the lock before it reads, or SQLite would fail it instead of making it wait.
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
