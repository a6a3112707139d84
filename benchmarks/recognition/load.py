"""How many calls can have their turns recognised at the pace of speech."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.recognition import speech
from benchmarks.recognition.peer import Peer
from benchmarks.recognition.server import Server, hotel_server
from benchmarks.recognition.speech import Utterance
from benchmarks.report import table
from wozline.audio import g711
from wozline.audio.endpointing import Endpointer, Span
from wozline.audio.g711 import RATE
from wozline.config.lines import CallSettings

PAUSE, PEER_PAUSE = CallSettings().pause_seconds, 0.8
PACKET = RATE // 50
CYCLE, CYCLES, LIMIT = 15, 2, 3  # seconds between a call's turns; turns a call; seconds allowed


@dataclass(frozen=True)
class Endpointed:
    """A turn as the client streams it, from before its onset to the end of its closing pause."""

    ulaw: bytes
    pause: float  # from the last sound
    splits: int

    @classmethod
    def of(cls, utterance: Utterance, pause: float) -> "Endpointed":
        track = g711.SILENCE * RATE + utterance.ulaw + g711.SILENCE * 2 * RATE
        endpointer, spans = Endpointer(pause, 60), []
        endpointer.listen()
        for at in range(0, len(track), PACKET):
            marks = endpointer.feed(track[at : at + PACKET], g711.SILENCE * PACKET)
            spans += [(mark.start, at + PACKET) for mark in marks if isinstance(mark, Span)]
        start, end = spans[0][0], spans[-1][1]
        return cls(track[start:end], (end - speech.last_sound(track)) / RATE, len(spans) - 1)

    async def packets(self, start: float) -> AsyncIterator[bytes]:
        for at in range(0, len(self.ulaw), PACKET):
            await asyncio.sleep(start + (at + PACKET) / RATE - time.monotonic())
            yield self.ulaw[at : at + PACKET]

    def wait(self, start: float, answered: float) -> float:
        return answered - (start + len(self.ulaw) / RATE - self.pause)


async def _our_wait(server: Server, turn: Endpointed) -> float:
    start, answers = time.monotonic(), []
    await server.stub.recognise(
        turn.packets(start),
        "it",
        ("en", "es"),
        on_partial=lambda _: None,
        on_hypothesis=lambda _: answers.append(time.monotonic()),
    )
    return turn.wait(start, answers[0])


def spread(waits: Sequence[float]) -> list[str]:
    return [f"{value:.2f}" for value in np.percentile(waits, (50, 95))]


async def _at_once(calls: int, turns: list[Endpointed], wait: Callable[[Endpointed], Awaitable[float]]):
    """Each call starts at a random moment of the cycle, so that some turns collide."""

    async def later(seconds: float, turn: Endpointed) -> float:
        await asyncio.sleep(seconds)
        return await wait(turn)

    phases = np.random.default_rng(calls).uniform(0, CYCLE, calls)
    starts = [phase + cycle * CYCLE for cycle in range(CYCLES) for phase in phases]
    return await asyncio.gather(*map(later, starts, itertools.cycle(turns)))


def _climb(system: str, levels: tuple[int, ...], turns, wait) -> list[list[object]]:
    rows = []
    for calls in levels:
        waits = asyncio.run(_at_once(calls, turns, wait))
        holds = np.percentile(waits, 95) < LIMIT
        rows.append([system, calls, *spread(waits), "yes" if holds else "no"])
        if not holds:
            break
    return rows


def measure(half: str, count: int) -> str:
    utterances, peer = speech.live_turns(half, count), Peer(threads=2)

    async def peer_wait(turn: Endpointed) -> float:
        start = time.monotonic()
        ulaw = b"".join([packet async for packet in turn.packets(start)])
        for task in ("transcribe", "translate"):
            await asyncio.to_thread(peer.text, ulaw, "it", task)
        return turn.wait(start, time.monotonic())

    rows = _climb("peer", (1, 2, 4, 8), [Endpointed.of(each, PEER_PAUSE) for each in utterances], peer_wait)
    with hotel_server() as server:
        turns = [Endpointed.of(each, PAUSE) for each in utterances]
        rows += _climb("wozline", (8, 12, 16, 20), turns, lambda turn: _our_wait(server, turn))
    return f"""## Recognition: calls at once

Each call speaks a turn of 3 to 5 s every {CYCLE} s, {CYCLES} times, from a random moment on.
The turns are those of one live call. They are streamed straight to the hotel study's server, with partials,
and timed from the last sound to its answer with transcript and translation.
The calls rise until the 95th percentile passes {LIMIT} s, or the steps end.

{table(["system", "calls", "median s", "95th percentile s", f"under {LIMIT} s"], rows)}
"""
