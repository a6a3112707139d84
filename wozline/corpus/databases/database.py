"""What the corpus asks of a database, beyond SQL."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, inspect, text

from wozline.corpus.tables.base import storable
from wozline.errors import WozlineError

WAIT_SECONDS = 15  # for another writer, or for the readers of what is to be scrubbed
_MIGRATIONS = Path(__file__).parent.parent / "migrations"


class StillRead(Exception):
    def __str__(self) -> str:
        return "another program is reading the database"


class Database(ABC):
    """A transaction of `engine` reads one snapshot. Those of `writer` run one at a time, on any machine.

    So a writer may read, decide and write with no lock of its own. Only writers that name
    different calls may overlap.
    Being away, locked or full is an `OperationalError`.
    """

    def __init__(self, name: str, url: URL, **options: Any) -> None:
        self.name = name  # holds no secret
        self.engine: Engine = create_engine(url, hide_parameters=True, json_serializer=_to_json, **options)
        self.writer = self.engine.execution_options(writing=True)
        self.between_writers = self.engine  # sees each id that has been given out, or will never see it

    def open_for(self, connection: Connection, data: Path) -> None:
        """Make it ready for the study that has this data folder."""
        self.migrate(connection)

    def migrate(self, connection: Connection) -> None:
        if _is_current(connection):
            return
        from alembic import command  # slow to import, and most starts do without
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise WozlineError("A later wozline wrote this study's database. Upgrade wozline.") from None

    @abstractmethod
    def scrub(self) -> None:
        """Rewrite the files, so that deleted rows are gone from them. May raise `StillRead`."""

    @abstractmethod
    def counters(self, connection: Connection) -> dict[str, int]:
        """The last id given out, for each table that remembers it."""

    @abstractmethod
    def set_counters(self, connection: Connection, counters: Mapping[str, int]) -> None: ...


def _is_current(connection: Connection) -> bool:
    """A migration's file is named for its revision."""
    latest = max(path.name for path in _MIGRATIONS.glob("versions/*.py")).partition("_")[0]
    versioned = inspect(connection).has_table("alembic_version")
    return versioned and connection.scalar(text("SELECT version_num FROM alembic_version")) == latest


def _to_json(value: Any) -> str:
    return json.dumps(_storable_json(value))


def _storable_json(value: Any) -> Any:
    match value:
        case str():
            return storable(value)
        case float() if not math.isfinite(value):
            return None
        case dict():
            return {_storable_json(key): _storable_json(item) for key, item in value.items()}
        case list() | tuple():
            return [_storable_json(item) for item in value]
    return value
