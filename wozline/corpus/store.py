"""A study's collected data: its database and its calls' folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import InstrumentedAttribute, Session

from wozline.config.database import DATABASE_URL, database_url
from wozline.config.study import Study
from wozline.corpus.databases.database import Database
from wozline.corpus.databases.sqlite import FILE, Sqlite
from wozline.corpus.files import CallFiles, postgresql_mark
from wozline.errors import WozlineError


class Corpus:
    """Every method blocks, so an event loop uses it from a thread."""

    def __init__(self, study: Study, database: Database | None = None) -> None:
        self.study = study
        study.data.mkdir(mode=0o700, exist_ok=True)
        # The roles start together, and only one may migrate.
        with opening_lock(study.data):
            self.database = database or _chosen_database(study)
            with errors_named(self.database), self.database.engine.begin() as connection:
                self.database.open_for(connection, study.data)
        self.engine, self.name = self.database.engine, self.database.name

    def files(self, call: str) -> CallFiles:
        return CallFiles(self.study.data, call)

    def reading(self) -> Session:
        """One snapshot."""
        return Session(self.engine)

    @contextmanager
    def writing(self, call: str | None = None) -> Iterator[Session]:
        """One transaction, committed unless the block raises. No other writer runs meanwhile.

        One that changes only the rows of one `call` may name it, and can then run beside other calls'.
        """
        with Session(self.database.writer, expire_on_commit=False) as session, session.begin():
            session.connection(execution_options={"call": call})
            yield session

    def last_committed(self, ids: InstrumentedAttribute[int]) -> int:
        """No row will appear below this id. Calls commit theirs in any order, so it may wait for them."""
        with self.database.between_writers.begin() as connection:
            return connection.scalar(select(func.max(ids))) or 0


def opening_lock(data: Path) -> FileLock:
    return FileLock(data / "migration.lock", mode=0o600)


@contextmanager
def errors_named(database: Database) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise WozlineError(f"The database {database.name} cannot be opened: {error.orig}") from None


def _chosen_database(study: Study) -> Database:
    """A variable that is missing, or meant for another study, must never start a second database."""
    url, has_file = database_url(), (study.data / FILE).exists()
    if url is None:
        if postgresql_mark(study.data).exists() and not has_file:
            raise WozlineError(f"The database of {study.folder} is in PostgreSQL. Set {DATABASE_URL}.")
        return Sqlite(study.data)
    if has_file:
        raise WozlineError(
            f"The database of {study.folder} is in SQLite. Unset {DATABASE_URL}, "
            f"or move it with `wozline move-database {study.folder}`."
        )
    from wozline.corpus.databases.postgresql import Postgresql

    return Postgresql(url)
