"""From a caller's last sound over SIP to the text in a wizard's browser, and the server's CPU time for it."""

import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.console import TimedCall
from benchmarks.recognition import speech
from benchmarks.recognition.cost import side_by_side
from benchmarks.recognition.load import PAUSE, PEER_PAUSE, Endpointed, spread
from benchmarks.recognition.peer import Peer
from benchmarks.recognition.server import cpu_of
from benchmarks.report import table
from tests.rig.browser import Tabs, chromium
from tests.rig.station import Station, role_of, until
from wozline.audio.g711 import RATE, SILENCE

# Asked before each frame is drawn.
_SHOWN = """() => {
  const turn = [...document.querySelectorAll(".turn")].at(-1);
  return ["it", "en"].every((name) => turn?.querySelector(`[name=${name}]`)?.value) && Date.now() / 1000;
}"""
_LINGER_SECONDS = 1.5  # so that the second result is made, and counted


def _one_call(station: Station, page: Page, ulaw: bytes) -> tuple[float, int]:
    """The wait, and how often the turn was split."""
    call = station.dial(TimedCall(station.study.sip.port))
    page.get_by_role("button", name="Ringing").click()
    call.wait_for("handled")
    call.consent()
    call.wait_until_prompted("request")
    call.say(ulaw := ulaw.strip(SILENCE))
    shown = page.wait_for_function(_SHOWN).json_value()
    time.sleep(_LINGER_SECONDS)
    call.hang_up()
    call.close()
    return shown - call.spoke_at - speech.last_sound(ulaw) / RATE, len(call.entries("turn-ended")) - 1


def _peer_seconds(peer: Peer, turn: Endpointed, task: str) -> tuple[float, float]:
    """Of the clock, and of CPU time."""
    start, cpu = time.monotonic(), time.process_time()
    peer.text(turn.ulaw, "it", task)
    return time.monotonic() - start, time.process_time() - cpu


def measure(half: str, count: int) -> str:
    utterances, peer = speech.live_turns(half, count), Peer(threads=2)
    theirs = [Endpointed.of(each, PEER_PAUSE) for each in utterances]
    ours, transcribed, translated, peer_cpus = [], [], [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        Station(Path(folder, "study")) as station,
        chromium() as browser,
    ):
        server = role_of(station.start(), "server")
        until(lambda: not server.children(), 600)  # which build the study's models
        page = Tabs(browser).sign_in(station.study, "wizard")
        cpu = cpu_of(server)
        for utterance, turn in zip(utterances, theirs, strict=True):
            ours.append(_one_call(station, page, utterance.ulaw))
            seconds, spent = _peer_seconds(peer, turn, "transcribe")
            peer_cpus.append(spent)
            transcribed.append(turn.pause + seconds)
            translated.append(transcribed[-1] + _peer_seconds(peer, turn, "translate")[0])
        cpu = (cpu_of(server) - cpu) / len(ours)
    peer_cpu, thrifty = (
        np.mean(peer_cpus),
        np.mean([outcome.peer_cpu for outcome in side_by_side(utterances)]),
    )
    waits, splits = zip(*ours, strict=True)
    their_splits = sum(turn.splits for turn in theirs)
    both, alone = (
        " and ".join(
            f"{share:.2f}" for share in np.percentile(waits, (50, 95)) / np.percentile(peers, (50, 95))
        )
        for peers in (translated, transcribed)
    )
    rows = [
        ["peer, transcript only", *spread(transcribed), their_splits],
        ["peer, transcript and English", *spread(translated), their_splits],
        ["wozline, transcript, English and Spanish", *spread(waits), sum(splits)],
    ]
    return f"""## Recognition: one live call

{len(ours)} SIP calls to the hotel study, each with an Italian turn of 3 to 5 s, which a wizard follows in
headless Chromium. Half are model-written requests in Festival's synthetic voice; half are Asterisk's reader,
far from the hotel's domain. The time runs from the last sound to the transcript and its English on the page,
so it includes the closing pause of {PAUSE} s. The peer takes each turn between the calls, with a pause of
{PEER_PAUSE} s and two threads, and with no line or page to pass.

{table(["system", "median s", "95th percentile s", "split turns"], rows)}

wozline takes {both} of the peer's times, and {alone} of those for its transcript alone.
Its server spent {cpu:.2f} CPU s a call on everything: partials, discarded work, two translations, meanings,
n-best lists, word times and idling. On the transcript alone the peer spends {peer_cpu:.2f} s with the same
two threads, {peer_cpu / cpu:.1f} times as much, and {thrifty:.2f} s with one, {thrifty / cpu:.1f} times.
"""
