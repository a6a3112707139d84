import asyncio
import threading
from contextlib import closing

import pytest

from tests.rig.speech import CONFERENCE, PASSWORD, silence, spoken, words
from wozline.audio.g711 import RATE
from wozline.protocol.requests import Recognise
from wozline.server.turn import Turn
from wozline.server.workers import Urgency, Workers


@pytest.fixture
def workers():
    with closing(Workers(1)) as workers:
        yield workers


@pytest.fixture
async def live(recogniser, workers):
    """A turn, the queue of its partials, and the task that ends with its first result."""
    turn, partials = Turn(Recognise(language="it"), recogniser, workers), asyncio.Queue()
    return turn, partials, asyncio.create_task(turn.first(partials.put))


async def test_turn_that_ends_at_its_pause_is_not_decoded_again(live, recogniser, monkeypatch):
    turn, partials, result = live
    await turn.add(spoken(PASSWORD[0])[-RATE:] + silence(0.5))
    early = await partials.get()
    monkeypatch.setattr(recogniser.whisper, "encode", None)
    await turn.add(silence(0.5))
    turn.end()
    assert (await result).text == early


async def test_speech_after_a_pause_joins_the_turn(live):
    turn, partials, result = live
    await turn.add(spoken(CONFERENCE[0]) + silence(0.6))
    await partials.get()
    await turn.add(spoken(PASSWORD[0]))
    turn.end()
    assert words((await result).text) >= CONFERENCE[1] | PASSWORD[1]


async def test_under_overload_partials_are_dropped_and_the_audio_is_not(live, workers):
    turn, partials, result = live

    async def another_turn():
        async with workers.claim(lambda: Urgency.AWAITED):
            pass

    async with workers.claim(lambda: Urgency.AWAITED):
        waiting = asyncio.create_task(another_turn())
        await turn.add(spoken(PASSWORD[0]))
        turn.end()
    await waiting
    assert words((await result).text) >= PASSWORD[1]
    assert partials.empty()


async def test_partial_under_way_gives_way_when_the_turn_ends(live, recogniser, monkeypatch):
    turn, partials, result = live
    glimpse, started, ended, guesses = recogniser.glimpse, threading.Event(), threading.Event(), []

    def held_up(*arguments):
        started.set()
        ended.wait()
        guesses.append(glimpse(*arguments))
        return guesses[-1]

    monkeypatch.setattr(recogniser, "glimpse", held_up)
    speech = spoken(PASSWORD[0])
    await turn.add(speech[: 2 * RATE])
    assert await asyncio.to_thread(started.wait, 30)
    await turn.add(speech[2 * RATE :])
    turn.end()
    ended.set()
    assert words((await result).text) >= PASSWORD[1]
    assert not guesses and partials.empty()


async def test_live_turn_interrupts_backlog_which_is_then_done_again(recogniser, workers, monkeypatch):
    encode, started, waiting, finished = recogniser.whisper.encode, threading.Event(), threading.Event(), []

    def held_up(samples, *rest):
        started.set()
        waiting.wait()
        encoded = encode(samples, *rest)
        finished.append(len(samples))
        return encoded

    async def ended(ulaw, priority):
        turn = Turn(Recognise(language="it", priority=priority), recogniser, workers)
        await turn.add(ulaw)
        turn.end()
        return asyncio.create_task(turn.first())

    monkeypatch.setattr(recogniser.whisper, "encode", held_up)
    backlog = await ended(spoken(PASSWORD[0]), "backlog")
    assert await asyncio.to_thread(started.wait, 30)
    live = await ended(spoken("auth-thankyou"), "live")
    await asyncio.sleep(0)
    waiting.set()
    assert "grazie" in words((await live).text)
    assert words((await backlog).text) >= PASSWORD[1]
    assert len(finished) == 2 and finished[0] < finished[1]


async def test_live_turn_gets_its_word_times_after_its_first_result(live):
    turn, _, result = live
    await turn.add(spoken(CONFERENCE[0]))
    turn.end()
    first, second = (await result).transcripts[0], (await turn.richer()).transcripts[0]
    assert {word.start for word in first.words} == {None}
    starts = [word.start for word in second.words]
    assert second.text == first.text and starts == sorted(starts) and starts[-1] > 1
