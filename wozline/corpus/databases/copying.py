"""Copying a whole database into an empty one, of either kind."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from sqlalchemy import Connection, Row, Table, func, insert, select

from wozline.corpus.databases.database import Database
from wozline.corpus.tables.base import Base
from wozline.errors import WozlineError

_ROWS_AT_ONCE = 500


def copy_rows(source: Database, target: Database, writing: Connection) -> int:
    """One snapshot, read back and compared row by row. `writing` is a transaction of the target."""
    copied = 0
    with source.engine.begin() as reading:
        counters = source.counters(reading)
        for table in Base.metadata.sorted_tables:
            for rows in _batches(reading, table):
                writing.execute(insert(table), [row._asdict() for row in rows])
                copied += len(rows)
            both = (chain.from_iterable(_batches(side, table)) for side in (reading, writing))
            if any(original != copy for original, copy in zip_longest(*both)):
                raise WozlineError(f'The copy of the table "{table.name}" differs, so nothing was changed.')
            if (column := table.autoincrement_column) is not None:
                highest = reading.scalar(select(func.max(column))) or 0
                counters[table.name] = max(highest, counters.get(table.name, 0))
    target.set_counters(writing, counters)
    return copied


def _batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    with connection.execute(query) as rows:
        yield from rows.partitions()
