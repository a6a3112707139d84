"""Moving a study's database from SQLite to PostgreSQL."""

from pathlib import Path

from sqlalchemy import URL

from wozline.corpus.databases.copying import copy_rows
from wozline.corpus.databases.postgresql import Postgresql
from wozline.corpus.databases.sqlite import FILE, Sqlite
from wozline.corpus.store import errors_named, opening_lock
from wozline.errors import WozlineError


def move_database(data: Path, url: URL) -> int:
    """Gives the number of rows. Until its file is deleted, last of all, SQLite stays the study's database.

    The file cannot stay behind, where no erasure would reach it.
    """
    if not (data / FILE).exists():
        raise WozlineError(f"{data.parent} has no SQLite database to move.")
    source, target = Sqlite(data), Postgresql(url)
    try:
        with opening_lock(data), errors_named(target):
            source.require_unused()
            with source.writer.begin() as connection:
                source.migrate(connection)
            with target.writer.begin() as connection:
                target.take_for(connection, data)
                rows = copy_rows(source, target, connection)
            source.delete()
            return rows
    finally:
        source.engine.dispose()
        target.engine.dispose()
