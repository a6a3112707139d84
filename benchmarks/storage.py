"""What one database takes: the journals of many lines, and a backup, restore, erasure and move."""

import argparse
import heapq
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sqlalchemy import make_url

from benchmarks.report import publish, table
from tests.rig.collection import add_call, empty_corpus, turn
from tests.rig.postgresql import Cluster
from wozline.audio.g711 import RATE, SILENCE
from wozline.config.database import DATABASE_URL
from wozline.config.study import load_study
from wozline.corpus.files import new_call_id
from wozline.corpus.moving import move_database
from wozline.corpus.recording import Recording
from wozline.corpus.replay import replay
from wozline.corpus.settling import settle
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.texts import find_turn
from wozline.operations.backup import back_up
from wozline.operations.restoring import restore
from wozline.protocol import entries
from wozline.protocol.hypothesis import Hypothesis, Transcript, Translation
from wozline.study.erasure import erase

CALL_SECONDS, TURN_SECONDS, LINES_A_CLIENT = 60, 15, 125
HEARD = Hypothesis(
    model="benchmark",
    transcripts=[Transcript(text="Vorrei prenotare una camera doppia per due notti.", confidence=0.9)],
    translations={
        language: [
            Translation(
                text="I would like to book a double room for two nights.", confidence=0.8, engine="benchmark"
            )
        ]
        for language in ("en", "es")
    },
)


def journal() -> Iterator[entries.Entry]:
    yield entries.Opened(at=0, started_at=now(), line="sip", language="it", staffed=False)
    yield entries.Consented(at=1, wording="Press one.", version="1")
    yield entries.Identified(at=1)
    for number, at in enumerate(range(0, CALL_SECONDS, TURN_SECONDS), 1):
        yield entries.PromptStarted(
            at=at + 1, prompt="request", text="Mi dica.", seconds=4, digest="0" * 64, wizard=None
        )
        yield entries.PromptEnded(at=at + 5, cut=False)
        yield entries.TurnStarted(at=at + 7, turn=number, start=at + 6)
        yield entries.TurnEnded(at=at + 12, turn=number, start=at + 6, end=at + 11, mode="auto")
        yield entries.Heard(at=at + 13, turn=number, hypothesis=HEARD)
    yield entries.Closed(at=CALL_SECONDS, ending="caller")


def client(folder: Path, starts: list[float], until: float) -> list[float]:
    """Stores journals as a client's archive does. Gives how long each entry took to reach the database."""
    corpus, script, delays = Corpus(load_study(folder)), list(journal()), []
    due = [(start, line, 0) for line, start in enumerate(starts)]
    calls: dict[int, tuple[str, Recording]] = {}
    while time.time() < until:
        time.sleep(max(0, due[0][0] - time.time()))
        changed: dict[str, list[float]] = {}
        while due[0][0] <= time.time():
            at, line, step = heapq.heappop(due)
            if step == 0:
                calls[line] = (call := new_call_id(now())), Recording(corpus.files(call))
            call, recording = calls[line]
            recording.add_entry(script[step])
            recording.flush(sync=False)
            changed.setdefault(call, []).append(at)
            if (following := (step + 1) % len(script)) == 0:
                recording.close()
            heapq.heappush(due, (at + max(0, script[following].at - script[step].at), line, following))
        for call, times in changed.items():
            replay(corpus, call)
            delays += [time.time() - at for at in times]
        settle(corpus)
    return delays


def under_load(folder: Path, lines: int, seconds: float) -> list[object]:
    corpus, clients = empty_corpus(folder), -(-lines // LINES_A_CLIENT)
    call, saves, begin = add_call(corpus, turn("ciao")), [], time.time() + 2 * clients
    starts = [begin + CALL_SECONDS * line / lines for line in range(lines)]
    with ProcessPoolExecutor(clients, get_context("spawn")) as pool:
        running = [
            pool.submit(client, folder, starts[one::clients], begin + seconds) for one in range(clients)
        ]
        time.sleep(begin + seconds / 2 - time.time())
        while (started := time.time()) < begin + seconds:
            with corpus.writing() as session:
                find_turn(session, call, 1).note = str(started)
            saves.append(time.time() - started)
            time.sleep(0.2)
        delays = [delay for one in running for delay in one.result()]
    return [
        lines,
        clients,
        f"{max(delays):.1f} s",
        f"{1000 * statistics.median(saves):.0f} ms",
        f"{1000 * max(saves):.0f} ms",
    ]


def upkeep(root: Path, count: int, url: str) -> list[list[object]]:
    corpus, rows = empty_corpus(root / "kept"), []
    for number in range(count):
        recording = Recording(corpus.files(f"call-{number}"))
        recording.add_audio(*[SILENCE * RATE * CALL_SECONDS] * 2)
        for entry in journal():
            recording.add_entry(entry)
        recording.flush(sync=False)
        recording.close()
        settle(corpus)

    def timed(name, work):
        started = time.monotonic()
        work()
        rows.append([name, f"{time.monotonic() - started:.1f} s"])

    timed("Erasing a call, on SQLite", lambda: erase(corpus, "benchmark", calls=["call-0"]))
    rows.append(
        ["The SQLite file, for each call", f"{corpus.database.path.stat().st_size / count / 1000:.0f} kB"]
    )
    corpus.engine.dispose()
    timed("Moving to PostgreSQL", lambda: move_database(corpus.study.data, make_url(url)))
    os.environ[DATABASE_URL] = url
    corpus = Corpus(corpus.study)
    timed("Erasing a call, on PostgreSQL", lambda: erase(corpus, "benchmark", calls=["call-1"]))
    timed("Backup from PostgreSQL", lambda: back_up(corpus, root / "backup", "benchmark", lambda *_: None))
    del os.environ[DATABASE_URL]
    timed(
        "Restore to SQLite",
        lambda: restore(root / "backup", root / "copy", None, "benchmark", lambda *_: None),
    )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=2 * CALL_SECONDS)
    parser.add_argument("--calls", type=int, default=500)
    parser.add_argument("--dry", action="store_true", help="print, and leave the page as it is")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Cluster(fsync="on") as cluster:
        kept = upkeep(Path(folder), options.calls, cluster.new_database())
        os.environ[DATABASE_URL] = cluster.new_database()
        load = under_load(Path(folder) / "busy", options.lines, options.seconds)
    columns = ["lines", "clients", "longest wait for the database", "a save, median", "a save, longest"]
    text = f"""## Storage

Journals of calls of {CALL_SECONDS} s with a turn every {TURN_SECONDS} s, stored in one PostgreSQL for
{options.seconds:.0f} s by the client's own code, without its rests. There is no audio and no SIP, and all
processes share the cores. A save is another writer's, once all lines are busy.

{table(columns, [load])}

A study of {options.calls:,} such calls, with their audio:

{table(["work", "result"], kept)}"""
    print(text) if options.dry else publish("storage", text)


if __name__ == "__main__":
    main()
