"""A study's collected data: its database and its calls' folders."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.files import CallFiles
from wozline.errors import WozlineError

MIGRATIONS = Path(__file__).parent / "migrations"


class Corpus:
    """Every method blocks, so an event loop uses it from a thread."""

    def __init__(self, study: Study) -> None:
        self.study = study
        study.data.mkdir(mode=0o700, exist_ok=True)
        self.engine = _sqlite(study.data / "corpus.sqlite")
        self._writer = self.engine.execution_options(writing=True)
        self._migrate()

    def files(self, call: str) -> CallFiles:
        return CallFiles(self.study.data, call)

    def reading(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, committed unless the block raises."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            # The roles start together, and only one may migrate.
            with FileLock(self.study.data / "migration.lock", mode=0o600), self.engine.begin() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError:
            raise WozlineError("A later wozline wrote this study's database. Upgrade wozline.") from None
        except DatabaseError as error:
            raise WozlineError(f"The database {self.engine.url} cannot be opened: {error.orig}") from None


def _sqlite(path: Path) -> Engine:
    if not path.exists():
        path.touch(0o600)
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        for pragma in ("busy_timeout=15000", "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock before it reads, or SQLite would fail it instead of making it wait.
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
