import contextlib
import time

import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.rig.browser import Tabs, chromium, serious_findings
from tests.rig.speech import CONFERENCE, SOUNDS, spoken
from tests.rig.station import Station, certify, until
from wozline.audio import g711
from wozline.corpus.files import CallFiles

MOBILE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("phone") / "study", calls={"max_calls": 1}) as station:
        station.start("client")
        yield station
        assert "Traceback" not in "".join(station.output)


def dial(station, **options):
    return connect(f"ws://{station.study.phone.authority}/phone/call", proxy=None, **options)


@contextlib.contextmanager
def answered(station):
    """The last test's call may hold the only line for a moment more."""
    for _ in range(100):
        with dial(station) as call:
            if call.recv(30) == "answered":
                yield call
                return
        time.sleep(0.1)


def likeness(track, speech):
    """The best correlation of their loudness over time, which a browser's own processing leaves alone."""
    whole, part = (
        np.abs(g711.decode(ulaw[: len(ulaw) // 80 * 80]).reshape(-1, 80) / 1.0).mean(axis=1)
        for ulaw in (track, speech)
    )
    windows = np.lib.stride_tricks.sliding_window_view(whole, len(part))
    return max(np.corrcoef(window, part)[0, 1] for window in windows if window.any())


def test_a_mobile_calls_a_wizard_with_both_on_https(station):
    https = certify(station.folder)
    station.configure(console=https, phone=https)
    station.start("console")
    station.start("client")
    with chromium(microphone=SOUNDS / f"{CONFERENCE[0]}.wav") as browser:
        tabs = Tabs(browser)
        wizard = tabs.sign_in(station.study, "anna", ignore_https_errors=True)
        address = wizard.get_by_role("link", name="browser phone").get_attribute("href")
        assert address.startswith("https:") and wizard.context.cookies()[0]["secure"]
        phone = tabs.open(address, ignore_https_errors=True, locale="it-IT", **MOBILE)
        phone.evaluate(
            """window.played = 0;
            const start = AudioBufferSourceNode.prototype.start;
            AudioBufferSourceNode.prototype.start = function (when) {
              if (this.buffer.getChannelData(0).some((x) => x > 0.05)) played += this.buffer.duration;
              start.call(this, when);
            }; null"""
        )
        phone.get_by_role("button", name="Chiama").tap()
        wizard.get_by_role("button", name="Take call").click()
        phone.get_by_role("button", name="1").tap()
        (folder,) = station.study.data.glob("calls/*")
        files = CallFiles(station.study.data, folder.name)
        consent = until(lambda: [entry.at for entry in files.entries() if entry.kind == "consented"])[0]
        until(lambda: len(files.span("caller", consent, consent + 7)) == 7 * g711.RATE)
        assert not serious_findings(phone)
        assert phone.evaluate("played") > 0.5
        wizard.keyboard.press("Shift+Backspace")
        expect(phone.get_by_role("status")).to_have_text("Chiamata terminata")
        tabs.close()
    stored = station.stored()
    assert (stored["line"], stored["ending"]) == ("browser", "wizard") and stored["turns"]
    assert likeness(files.span("caller", consent, consent + 7), spoken(CONFERENCE[0])[: 2 * g711.RATE]) > 0.7


def test_speech_that_the_network_holds_back_is_recorded_whole(line):
    speech, second = spoken(CONFERENCE[0])[: 2 * g711.RATE], g711.RATE
    known = set(line.study.data.glob("calls/*"))
    with answered(line) as call:
        (folder,) = set(line.study.data.glob("calls/*")) - known
        files, started = CallFiles(line.study.data, folder.name), time.monotonic()
        call.send("1")
        lead_in = g711.SILENCE * 3 * second
        audio = lead_in + speech + g711.SILENCE * second
        stall = range(len(lead_in) + second // 2, len(lead_in) + second * 3 // 2)
        for at in range(0, len(audio), 160):
            due = stall.stop if at in stall else at
            time.sleep(max(0, started + due / g711.RATE - time.monotonic()))
            call.send(audio[at : at + 160])
    until(lambda: files.entries()[-1].kind == "closed")
    assert speech in files.span("caller", 0, 60)


def test_a_call_past_the_limit_is_told_that_the_line_is_busy(line):
    with answered(line), dial(line) as second:
        assert list(second) == ["busy"]


def test_another_site_cannot_call(line):
    with pytest.raises(InvalidStatus, match="403"):
        dial(line, origin="https://other.example")


@pytest.mark.parametrize(
    ("messages", "code"),
    [([b"\xff" * 5000], 1009), ([b"\xff" * 4000] * 21, 1008), ([b""] * 2000, 1008), (["1 2"], 1008)],
    ids=["too large", "faster than speech", "too many", "no key"],
)
def test_what_no_phone_would_send_ends_the_call(line, messages, code):
    with answered(line) as call:
        with contextlib.suppress(ConnectionClosed):
            for message in messages:
                call.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                call.recv(10)
    assert closed.value.rcvd.code == code
