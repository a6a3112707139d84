"""The whole station under many calls: frames kept, gaps in prompts, memory, and time to start."""

import argparse
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.report import publish, table
from tests.rig.caller import PACKET
from tests.rig.phones import sipp
from tests.rig.speech import CONFERENCE, one_zero, silence, spoken
from tests.rig.station import Station, StationCall, role_of, until
from wozline.audio.g711 import SILENCE
from wozline.prompts.catalogue import load_catalogue


def footprint(serve: psutil.Process) -> list[object]:
    processes = [serve, *serve.children(recursive=True)]
    memory = [process.memory_full_info() for process in processes]
    return [
        f"{sum(each.pss for each in memory) / 1e6:.0f} MB ({sum(each.rss for each in memory) / 1e6:.0f})",
        f"{role_of(serve, 'client').memory_info().rss / 1e6:.0f} MB",
        sum(process.num_fds() for process in processes),
        sum(process.num_threads() for process in processes),
    ]


def all_recognised(station: Station) -> bool:
    time.sleep(2)
    calls = station.calls()
    return all(
        call["status"] != "live" and all(t["recognised"] is not None for t in call["turns"]) for call in calls
    )


def longest_gap(call: StationCall, prompts: list[bytes]) -> float:
    """The longest wait inside a prompt beyond a packet's 20 ms, by a late or an empty packet."""
    place = {
        one_zero(prompt[at : at + PACKET]): (number, at // PACKET)
        for number, prompt in enumerate(prompts)
        for at in range(0, len(prompt), PACKET)
        if prompt[at : at + PACKET].strip(SILENCE)
    }
    heard = [(arrived, *place[key]) for arrived, ulaw in call.packets if (key := one_zero(ulaw)) in place]
    return max(
        later - earlier - 0.02 * (frame - before)
        for (earlier, prompt, before), (later, same, frame) in pairwise(heard)
        if prompt == same and frame > before
    )


def many_at_once(station: Station, serve: psutil.Process, count: int, turns: int) -> list[list[object]]:
    speech = spoken(CONFERENCE[0])

    def converse(number: int) -> StationCall:
        time.sleep(15 * number / count)
        call = station.dial()
        call.say(silence(1))
        call.press("1")
        for _ in range(turns):
            call.say(silence(4) + speech + silence(11 - len(speech) / 8000))
        call.hang_up()
        return call

    client = role_of(serve, "client")
    with ThreadPoolExecutor(count) as pool:
        running = pool.map(converse, range(count))
        time.sleep(16)
        share = client.cpu_percent(15 * turns - 16)
        busy = footprint(serve)
        calls = list(running)
    ended = time.monotonic()
    until(lambda: all_recognised(station), 1800)
    caught_up = time.monotonic() - ended
    frames = [one_zero(speech[at : at + PACKET]) for at in range(0, len(speech) - PACKET, PACKET)]
    tracks = [one_zero(call.track("caller")) for call in calls]
    kept = sum(min(turns, track.count(frame)) for track in tracks for frame in frames)
    prompts = list(load_catalogue(station.folder).audio.values())
    ends = [turn.at - turn.end for call in calls for turn in call.entries("turn-ended")]
    late = statistics.quantiles([end - min(ends) for end in ends], n=20)
    stored = [turn for call in station.calls() for turn in call["turns"]]
    return [
        ["Frames of speech kept, bit-exact", f"{100 * kept / (len(frames) * turns * count):.2f} %"],
        ["Longest gap in a prompt", f"{1000 * max(longest_gap(call, prompts) for call in calls):.0f} ms"],
        [
            "A turn's end is noticed late by: median, 95 %",
            f"{1000 * late[9]:.0f} ms, {1000 * late[18]:.0f} ms",
        ],
        [
            "Turns stored and recognised",
            f"{sum(bool(turn['recognised']) for turn in stored)} of {count * turns}",
        ],
        ["Recognition caught up after the last call", f"{caught_up:.0f} s"],
        ["The client's share of one core", f"{share:.0f} %"],
        ["Memory of the whole station", busy[0]],
    ]


def churn(station: Station, serve: psutil.Process, folder: Path, count: int) -> list[list[object]]:
    """One call in ten has a turn, which keeps the recogniser in the test without making it the whole test."""
    rows = []
    for done in range(count // 5, count + 1, count // 5):
        sipp(folder, station.study.sip.port, silence(1), "-r", 15, "-l", 40, calls=count * 9 // 50)
        sipp(folder, station.study.sip.port, spoken("vm-goodbye") + silence(1.5), "-r", 2, calls=count // 50)
        until(lambda: all_recognised(station), 600)
        rows.append([done, *footprint(serve)])
    return rows


def warm_start(station: Station) -> float:
    started = time.monotonic()
    station.start()
    seconds = time.monotonic() - started
    station.kill()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=64)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--churn", type=int, default=1000)
    options = parser.parse_args()
    sys.setswitchinterval(0.1)  # or the callers' threads would use a whole core to wait for each other
    with tempfile.TemporaryDirectory() as folder, Station(Path(folder) / "study", mode="auto") as station:
        station.configure(calls={"max_calls": max(64, options.calls)})
        start = statistics.median(warm_start(station) for _ in range(5))
        serve = psutil.Process(station.start().pid)
        load = many_at_once(station, serve, options.calls, options.turns)
        growth = churn(station, serve, Path(folder), options.churn)
    publish(
        "calls",
        f"""## Many calls at once

{options.calls} SIP calls at once to `wozline serve` with default settings, each with {options.turns} turns
of real speech, one every 15 s. The callers run on the same cores, and the kernel times their packets.
The station's memory counts pages that its processes share once (PSS). In brackets is the sum of their
resident sizes.

{table(["measure", "result"], [*load, ["Warm start to `ready`, median of 5", f"{start:.1f} s"]])}

Then short calls from sipp, one in ten with a turn:

{table(["calls so far", "station's memory", "client's memory", "descriptors", "threads"], growth)}""",
    )


if __name__ == "__main__":
    main()
