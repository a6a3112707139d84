"""The state of the station at one moment."""

from dataclasses import dataclass
from datetime import UTC, datetime, time

from sqlalchemy import func, select

from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.protocol.hub import Status

_FREE_LINES = ("browser", "import")


@dataclass(frozen=True)
class Stored:
    waiting_turns: int
    minutes_today: float  # on lines that a carrier bills


@dataclass(frozen=True)
class Reading:
    clients: tuple[Status, ...] = ()
    free_bytes: int | None = None  # none where the disk does not answer
    server_up: bool = False
    stored: Stored | None = None  # none while the database is away
    silent_call: bool = False  # no audio comes in on a live call, or came at the end of the last one


def read_database(corpus: Corpus) -> Stored:
    zone = corpus.study.schedule.time_zone
    midnight = datetime.combine(datetime.now(UTC).astimezone(zone), time(), zone)
    billed = (Call.started_at >= midnight, Call.line.not_in(_FREE_LINES), ~Call.synthetic)
    with corpus.reading() as session:
        waiting = session.scalar(select(func.count()).where(Turn.due_at.is_not(None)))
        seconds = session.scalar(select(func.sum(Call.seconds)).where(*billed))
    return Stored(waiting or 0, (seconds or 0) / 60)
