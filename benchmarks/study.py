"""Every page of the console, opened in Chromium, in a study of 2,000 speakers and 200,000 turns."""

import argparse
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.large_study import ORIGINALS, TURNS_A_CALL, fill
from benchmarks.report import publish, table
from tests.rig.browser import Tabs, chromium
from tests.rig.station import Station
from wozline.corpus.store import Corpus
from wozline.wizard_ui.pages import PAGES

SPEAKERS, SCENARIOS, VISITS, TARGET = 2000, 10, 3, 300
QUOTAS = {
    "speakers": 2200,
    "calls": 20_000,
    "hours": 150,
    "by": {"age": {"18-39": {"speakers": 900}, "40+": {}}},
}
PLACES = [
    "dashboard/coverage",
    "dashboard/quality",
    "dashboard/usability",
    "calls/?search=camera+colazione",
    "calls/?mode=automated&audio=bad",
    "calls/?offset=50",
    "calls/{call}",
    "speakers/S000001",
    "speakers/rounds",
    "speakers/audit",
]
# Counts the page's requests, and notes when the first one left and the last answer came.
_WATCH = """() => {
  const ask = window.fetch;
  window.fetch = async (url, options) => {
    const seen = url === "/api/alarms" ? {} : window.visit;
    seen.first ??= performance.now();
    seen.open += 1;
    const answer = await ask(url, options);
    await answer.clone().arrayBuffer();
    Object.assign(seen, { last: performance.now(), open: seen.open - 1 });
    if (!answer.ok) seen.failed = `${url} gave ${answer.status}`;
    return answer;
  };
}"""
_QUIET = "() => !visit.open && performance.now() - visit.last > 350"


def visit(page: Page, place: str) -> float:
    """Milliseconds from the page's first request to its last answer."""
    here = page.url.partition("#/")[2]
    elsewhere = next(other for other in ("accounts", "live", "scenarios") if other not in (here, place))
    for address in (elsewhere, place):
        page.evaluate("address => { window.visit = { open: 0 }; location.hash = `#/${address}`; }", address)
        page.wait_for_function(_QUIET, polling=50)
    seen = page.evaluate("visit")
    assert "failed" not in seen, seen["failed"]
    return seen["last"] - seen["first"]


def measure(station: Station, speakers: int, visits: int) -> dict[str, list[float]]:
    corpus = Corpus(station.study)
    fill(corpus, speakers)
    call = next(station.study.data.glob("calls/*")).name
    station.start("console")
    with chromium() as browser:
        page = Tabs(browser).sign_in(station.study, "admin", "admin")
        page.goto(f"{station.study.console.url}/#/live")
        page.evaluate("window.visit = { open: 0 }")
        page.evaluate(_WATCH)
        places = sorted([*(one.name for one in PAGES), *PLACES])
        return {place: [visit(page, place.format(call=call)) for _ in range(visits)] for place in places}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="a small study, and nothing published")
    tiny = parser.parse_args().tiny
    speakers = 2 * ORIGINALS // SCENARIOS if tiny else SPEAKERS
    with tempfile.TemporaryDirectory() as folder, Station(Path(folder) / "study", quotas=QUOTAS) as station:
        times = measure(station, speakers, 1 if tiny else VISITS)
    rows = [
        [f"`{place.format(call='ID')}`", f"{statistics.median(each):.0f}", f"{each[0]:.0f}"]
        for place, each in times.items()
    ]
    slow = sum(statistics.median(each) > TARGET for each in times.values())
    section = (
        f"## The console in a large study\n\nThe hotel study with {speakers:,} speakers, "
        f"{speakers * SCENARIOS:,} calls and {speakers * SCENARIOS * TURNS_A_CALL:,} turns, in SQLite. "
        f"The calls are copies of {ORIGINALS} made-up ones. "
        "Each time runs from a page's first request in Chromium to its last answer. "
        f"Pages whose median is over the target of {TARGET} ms: {slow} of {len(times)}.\n\n"
        + table(["page", f"median of {VISITS}, ms", "first visit, ms"], rows)
    )
    print(section) if tiny else publish("study", section)
