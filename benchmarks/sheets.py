"""Scenarios, sheets and speakers' pages in a study of 2,000 speakers."""

import resource
import statistics
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

from benchmarks.report import publish, table
from tests.rig.api import Api
from tests.rig.scenarios import add_call, dealt, enrol
from tests.rig.station import Station, wozline
from wozline.corpus.store import Corpus
from wozline.study.assignment import next_scenario

SPEAKERS = 2000
REPEATS = 11


def median_ms(work: Callable[[], object]) -> str:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return f"{1000 * statistics.median(once() for _ in range(REPEATS)):.0f} ms"


def measure(station: Station, out: Path) -> dict[str, str]:
    corpus = Corpus(station.study)
    speakers = enrol(corpus, SPEAKERS)
    start = time.perf_counter()
    wozline("sheets", station.folder, "--out", out, check=True)
    wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    figures = {
        "Dealing and writing all sheets": f"{wall:.0f} s ({usage.ru_utime + usage.ru_stime:.0f} s of CPU)"
    }
    with corpus.writing() as session:
        for scenario in dealt(corpus):
            add_call(session, scenario, finished=scenario.position < 10)
    newcomers = iter(enrol(corpus, REPEATS))

    def first_need() -> None:
        with corpus.writing() as session:
            next_scenario(session, corpus.study, next(newcomers))

    station.start("client")
    station.start("console")
    admin = Api(station.study, "admin", "admin")
    link = f"{station.study.phone.url}/s/{speakers[-1].identity.token}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def console(path: str) -> None:
        assert admin("GET", path).status == 200

    return figures | {
        "Dealing to one more speaker, during their call": median_ms(first_need),
        "A speaker's page": median_ms(lambda: direct.open(link).read()),
        "The console's coverage": median_ms(lambda: console("/api/subtasks")),
        "Twenty sheets in the console": median_ms(lambda: console("/api/sheets?offset=1900")),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Station(Path(folder) / "study") as station:
        figures = measure(station, Path(folder) / "out")
    publish(
        "sheets",
        f"## Scenarios and sheets\n\nThe hotel study with {SPEAKERS:,} speakers and a call for each of their "
        f"scenarios. These pages read no turns. Times in ms are medians of {REPEATS}, by the wall clock.\n\n"
        + table(["work", "time"], [list(row) for row in figures.items()]),
    )
