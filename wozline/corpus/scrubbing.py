"""What erasure and redaction share: leaving no trace in the database's files."""

import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from wozline.corpus.store import Corpus
from wozline.errors import WozlineError


def rewrite_database(corpus: Corpus) -> None:
    """Deleted rows linger in the log, and in pages that they were moved out of."""
    try:
        with closing(corpus.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if not cursor.fetchall()[0][0]:
                return
            cause = "another program is reading the database"
    except sqlite3.OperationalError as error:
        cause = str(error)
    raise WozlineError(
        f"The data is erased, but the database's files may still hold traces of it: {cause}. "
        "A running station tries again within the hour, and `wozline purge DIR` does so at once."
    )


def unfinished_mark(corpus: Corpus) -> Path:
    return corpus.study.data / "erasing"


def scrubbing_lock(corpus: Corpus) -> FileLock:
    return FileLock(corpus.study.data / "erasing.lock", mode=0o600)
