"""What erasure and redaction share: leaving no trace in the database's files."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy.exc import OperationalError

from wozline.corpus.databases.database import StillRead
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError


def rewrite_database(corpus: Corpus) -> None:
    try:
        return corpus.database.scrub()
    except (StillRead, OperationalError) as error:
        cause = getattr(error, "orig", error)
    raise WozlineError(
        f"The data is erased, but the database's files may still hold traces of it: {cause}. "
        "A running station tries again within the hour, and `wozline purge DIR` does so at once."
    )


def unfinished_mark(corpus: Corpus) -> Path:
    return corpus.study.data / "erasing"


def scrubbing_lock(corpus: Corpus) -> FileLock:
    return FileLock(corpus.study.data / "erasing.lock", mode=0o600)
