"""Retakes console.png and desk.png from a SIP call to the starter study, by Festival's Italian voice.

Usage: python -m scripts.screenshot [FOLDER]
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect

from tests.rig.browser import Tabs, chromium
from tests.rig.station import Station, StationCall
from wozline.audio import g711
from wozline.operations.voicing import Voice

DOCS = Path(__file__).parents[1] / "docs"
FIRST = "Buongiorno, vorrei prenotare una camera doppia con vista sul mare."
SECOND = "Vorrei la camera dal dodici giugno, per tre notti."
_PATIENCE = 120_000  # milliseconds


def say(page: Page, call: StationCall, speech: bytes, turn: int) -> None:
    call.say(speech)
    expect(page.get_by_role("group", name=f"Meaning of turn {turn}")).to_be_visible(timeout=_PATIENCE)
    expect(page.get_by_role("button", name="Space")).to_be_visible()


def photograph(folder: Path, out: Path) -> None:
    with Station(folder / "study", calls={"hold_seconds": 10}) as station, chromium() as browser:
        voice = Voice("pc_diphone", "it", station.study.voices, station.folder)
        first, second = map(g711.encode, voice.speak([FIRST, SECOND]))
        station.start()
        page = Tabs(browser).sign_in(station.study, "admin", "admin", permissions=["notifications"])
        call = station.dial()
        page.get_by_role("button", name="Take call").click()
        call.consent()
        call.wait_until_prompted("request")
        say(page, call, first, 1)
        page.keyboard.press("a")
        page.keyboard.press("=")
        call.wait_until_prompted("which-dates")
        say(page, call, second, 2)
        page.mouse.move(0, 0)
        page.screenshot(path=out / "console.png")
        call.hang_up()
        station.stored(call.id)
        page.goto(f"{station.study.console.url}/#/desk/{call.id}/2")
        expect(page.locator('[part~="word"]').first).to_be_visible()
        page.wait_for_timeout(1500)  # for the spectrogram, and the playhead to move
        page.screenshot(path=out / "desk.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        photograph(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else DOCS)
