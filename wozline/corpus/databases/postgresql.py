"""The database that several machines share."""

import os
import secrets
import time
import zlib
from collections.abc import Mapping
from pathlib import Path

from sqlalchemy import URL, Connection, event, text

from wozline.config.database import DATABASE_URL
from wozline.corpus.databases.connecting import connect, plain_error
from wozline.corpus.databases.database import WAIT_SECONDS, Database, StillRead
from wozline.corpus.files import postgresql_mark
from wozline.corpus.tables.base import Base
from wozline.errors import WozlineError

_OLDEST_VERSION = 15
_WRITER_LOCK = int.from_bytes(b"wozline")
# The planner's statistics keep sample values, which outlive their rows. These columns hold nobody's words.
_SAMPLED = ("id", "call_id", "speaker_id", "kind", "status", "layer", "language", "job", "track")
_UNADAPTED = text(
    """SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()
    AND data_type = 'character varying' AND collation_name IS NULL"""
)
# This connection is among them while any transaction that began earlier is still writing.
_OLDER_SNAPSHOTS = text(
    """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND age(backend_xmin) >= age(CAST(:marker AS xid))"""
)
_MAY_CHECKPOINT = text(
    "SELECT pg_has_role('pg_checkpoint', 'usage') AND has_function_privilege('pg_switch_wal()', 'execute')"
)


class Postgresql(Database):
    def __init__(self, url: URL) -> None:
        name = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        super().__init__(
            str(name),
            name.set(drivername="postgresql+pg8000"),
            creator=lambda: connect(url),
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
        )
        self.between_writers = self.writer
        # Or the driver would send many rows one by one.
        self.engine.dialect.use_insertmanyvalues_wo_returning = True
        event.listen(self.engine, "begin", _begin)
        event.listen(self.engine, "handle_error", plain_error)

    def migrate(self, connection: Connection) -> None:
        """Texts get SQLite's order, whatever the server's locale is."""
        encoding = connection.scalar(text("SHOW server_encoding"))
        if encoding != "UTF8" or (connection.dialect.server_version_info or ()) < (_OLDEST_VERSION,):
            raise WozlineError(f"{self.name} must be in UTF8, on PostgreSQL {_OLDEST_VERSION} or later.")
        super().migrate(connection)
        for table, column in connection.execute(_UNADAPTED).all():
            if table in Base.metadata.tables:
                unsampled = f', ALTER "{column}" SET STATISTICS 0' * (column not in _SAMPLED)
                connection.exec_driver_sql(
                    f'ALTER TABLE "{table}" ALTER "{column}" TYPE varchar COLLATE "C"{unsampled}'
                )

    def open_for(self, connection: Connection, data: Path) -> None:
        """A folder and a database bear the same mark, so that no study is ever given another's."""
        mark = postgresql_mark(data)
        if not mark.exists():
            self.take_for(connection, data)
        elif (theirs := _mark_of(connection)) == mark.read_text():
            self.migrate(connection)
        else:
            raise WozlineError(
                f"{self.name} {'holds another study' if theirs else 'is empty'}, so it is not the database "
                f"of {data.parent}. Check {DATABASE_URL}, or restore a backup. "
                f"To start with an empty database, delete {mark}."
            )

    def take_for(self, connection: Connection, data: Path) -> None:
        self.require_free(connection)
        self.migrate(connection)
        mark = secrets.token_hex(16)
        connection.exec_driver_sql(f"COMMENT ON TABLE alembic_version IS '{mark}'")
        with postgresql_mark(data).open("w") as file:
            file.write(mark)
            file.flush()
            os.fsync(file.fileno())

    def require_free(self, connection: Connection) -> None:
        if _mark_of(connection):
            raise WozlineError(f"{self.name} holds a study already. Name a new database in {DATABASE_URL}.")

    def scrub(self) -> None:
        with self.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            connection.exec_driver_sql("ROLLBACK")  # of what the pool's ping began
            # A rewrite copies the deleted rows that an older snapshot can still see.
            marker = connection.scalar(text("SELECT pg_current_xact_id()::xid::text"))
            deadline = time.monotonic() + WAIT_SECONDS
            while connection.scalar(_OLDER_SNAPSHOTS, {"marker": marker}):
                if time.monotonic() > deadline:
                    raise StillRead
                time.sleep(0.1)
            tables = ", ".join(f'"{table}"' for table in Base.metadata.tables)
            connection.exec_driver_sql(f"VACUUM FULL {tables}")
            if connection.scalar(_MAY_CHECKPOINT):
                connection.exec_driver_sql("SELECT pg_switch_wal()")
                connection.exec_driver_sql("CHECKPOINT")

    def counters(self, connection: Connection) -> dict[str, int]:
        last = text("SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')), 0)")
        counted = (
            name for name, table in Base.metadata.tables.items() if table.autoincrement_column is not None
        )
        return {table: connection.scalar(last, {"table": table}) for table in counted}

    def set_counters(self, connection: Connection, counters: Mapping[str, int]) -> None:
        advance = text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :next, false)")
        for table, last in counters.items():
            connection.execute(advance, {"table": table, "next": last + 1})


def _mark_of(connection: Connection) -> str | None:
    mark: str | None = connection.scalar(
        text("SELECT obj_description(to_regclass('alembic_version'), 'pg_class')")
    )
    return mark


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("writing"):
        locks = f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        if call := options.get("call"):
            locks = (
                f"SELECT pg_advisory_xact_lock_shared({_WRITER_LOCK}); "
                f"SELECT pg_advisory_xact_lock({zlib.crc32(call.encode())})"
            )
        # A snapshot would be taken before the wait, and miss what the writers ahead commit.
        connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; {locks}")
