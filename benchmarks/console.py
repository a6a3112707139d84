"""How quickly a wizard's key reaches the line, and a caller's voice the wizard: in Chromium, over SIP."""

import argparse
import math
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.report import publish, table
from tests.rig.browser import Tabs, chromium
from tests.rig.speech import silence, spoken
from tests.rig.station import Station, StationCall, until
from wozline.audio import g711

ROUNDS = 40
OTHER_CALLS = 10
PACKET_SECONDS = 0.02
HOTKEY = "h"  # of a short prompt
BEEP = g711.encode((12000 * np.sin(np.arange(480) * 0.7)).astype(np.int16))


class TimedCall(StationCall):
    spoke_at = None
    began_at = None  # when the station's first packet came

    @property
    def queued(self):
        """Milliseconds by which the station's packets have fallen behind their first one's clock."""
        return 1000 * (self.packets[-1][0] + PACKET_SECONDS - self.began_at - len(self.heard) / g711.RATE)

    def _next_audio(self, tick):
        ulaw = super()._next_audio(tick)
        if self.spoke_at is None and ulaw.strip(g711.SILENCE):
            self.spoke_at = time.time() - PACKET_SECONDS  # A phone fills a packet before it sends it.
        return ulaw


def one_round(page, call, speech):
    """The caller says something and the wizard answers. Gives the two delays, in milliseconds."""
    page.evaluate("probe.heardAt = null")
    call.spoke_at = None
    call.packets.clear()
    call.say(BEEP + speech)
    time.sleep(1.2 + random.uniform(0, PACKET_SECONDS))
    page.keyboard.press(HOTKEY)
    arrived = until(lambda: next((at for at, ulaw in call.packets[:] if ulaw.strip(b"\xff\x7f")), None))
    time.sleep(0.5)
    until(lambda: not any(ulaw.strip(b"\xff\x7f") for _, ulaw in call.packets[-15:]))
    probe = page.evaluate("probe")
    arrived += time.time() - time.monotonic()
    heard = probe["heardAt"] or math.inf  # The page skips audio that it would play too late.
    return 1000 * (arrived - probe["pressedAt"]), 1000 * (heard - call.spoke_at)


def measure(name, page, call, speech):
    keys, voices, queued = zip(
        *((*one_round(page, call, speech), call.queued) for _ in range(ROUNDS)), strict=True
    )
    figures = [
        f"{np.percentile(delays, share, method='higher'):.0f}"
        for delays in (keys, voices)
        for share in (50, 95)
    ]
    turns = len(call.entries("turn-ended"))
    row = [name, turns, *figures, round(np.median(queued)), f"{os.getloadavg()[0]:.1f}"]
    print(row, file=sys.stderr, flush=True)
    return row


def run(station, page, minutes):
    speech = spoken("auth-thankyou")
    call = station.dial(TimedCall(station.study.sip.port))
    call.began_at = until(lambda: call.packets)[0][0]
    page.get_by_role("button", name="Take call").click()
    call.wait_for("handled")
    call.consent()
    call.wait_until_prompted("request")
    time.sleep(0.5)
    started = time.monotonic()
    rows = [measure("Start of the call", page, call, speech)]
    phase = time.monotonic() - started

    others = [station.dial() for _ in range(OTHER_CALLS)]
    for other in others:
        other.consent()
        other.say((silence(4) + spoken("conf-onlyperson")) * 200, wait=False)
    rows.append(measure(f"With {OTHER_CALLS} other calls", page, call, speech))
    assert not any(other.hung_up.is_set() for other in others), "the other calls did not last"
    for other in others:
        other.hang_up()
        other.close()

    if minutes:
        while time.monotonic() < call.answered_at + 60 * minutes - phase:
            one_round(page, call, speech)
        rows.append(measure(f"Up to minute {minutes}", page, call, speech))
    call.close()
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, help="length of the call; 0 skips its late part")
    minutes = parser.parse_args().minutes
    calls = {"max_seconds": 4 * 3600, "hold_seconds": 30, "wizard_seconds": 300}
    with (
        tempfile.TemporaryDirectory() as folder,
        Station(Path(folder, "study"), calls=calls) as station,
        chromium() as browser,
    ):
        station.start("console")
        station.start("client")
        page = Tabs(browser).sign_in(station.study, "wizard")
        page.evaluate(Path(__file__).with_name("console_probe.js").read_text("utf-8") + "null")
        rows = run(station, page, minutes)
    header = ["When", "Turns", "Key, median", "Key, 95 %", "Voice, median", "Voice, 95 %", "Queue", "Load"]
    publish(
        "console",
        "## The console's delays\n\n"
        "Milliseconds, in one SIP call on loopback that a wizard runs from headless Chromium, with "
        f"{ROUNDS} turns a row. *Key* runs from the key event to the arrival of the prompt's first RTP "
        "packet (target: median 60, 95 % within 100). *Voice* runs from a sound's start, 20 ms before its "
        "packet is sent, to the time at which Chromium says that it leaves its audio output (target: 250); "
        "a real sound card adds its own delay. The other calls talk to the automaton. No recogniser runs. "
        "*Queue* is the part of *Key* that is "
        "[the SIP stack's cushion](architecture.md#why-baresip-and-not-pjsua2). "
        f"*Load* is the machine's load average, from all programs.\n\n{table(header, rows)}",
    )


if __name__ == "__main__":
    main()
