import asyncio
import dataclasses
import itertools
import socket

import numpy as np
import pytest

from tests.rig.speech import CONFERENCE, PASSWORD, mixed, silence, spoken, words
from wozline.audio.g711 import RATE
from wozline.audio.keypad import tone
from wozline.errors import WozlineError
from wozline.protocol.framing import Connection
from wozline.protocol.requests import Hello
from wozline.protocol.stub import ServerUnavailable
from wozline.server import service


async def test_turn_is_recognised_and_translated(stub):
    hypothesis = await stub.recognise(spoken(PASSWORD[0]), "it", ["en"])
    assert words(hypothesis.text) >= PASSWORD[1]
    assert 0.6 < hypothesis.confidence <= 1
    assert hypothesis.model == "openai/whisper-small"
    assert {"new", "password"} <= words(hypothesis.translations["en"][0].text)


async def test_words_appear_while_the_caller_is_still_speaking(stub):
    ulaw, partials, shown = spoken(PASSWORD[0]), [], asyncio.Event()

    async def audio():
        yield ulaw[: 2 * RATE]
        await shown.wait()
        yield ulaw[2 * RATE :]

    hypothesis = await stub.recognise(audio(), "it", on_partial=lambda t: (partials.append(t), shown.set()))
    assert "digitare" in words(partials[0])
    assert "cancelletto" in words(hypothesis.text) - words(partials[0])


async def test_doubtful_live_turn_gets_its_n_best_list_after_the_first_result(stub):
    results = []
    last = await stub.recognise(spoken("agent-incorrect"), "it", on_hypothesis=results.append)
    assert [len(result.transcripts) > 1 for result in results] == [False, True]
    assert last is results[1]
    assert last.text == results[0].text
    confidences = [transcript.confidence for transcript in last.transcripts]
    assert confidences == sorted(confidences, reverse=True)
    # The reader says the English "login" in an Italian way, and Whisper is unsure of it.
    doubt = {word.text: word.confidence for word in last.transcripts[0].words}
    assert min(list(doubt.values())[:2]) < 0.6 < doubt["digitare"]


async def test_word_times_count_from_the_start_of_the_turn(stub):
    first, second = spoken(CONFERENCE[0]), spoken(PASSWORD[0])
    ulaw = silence(2) + first + silence(4) + second
    timed = (await stub.recognise(ulaw, "it", priority="backlog", word_times=True)).transcripts[0].words
    assert all(a.start <= a.end <= b.start for a, b in itertools.pairwise(timed))
    assert timed[0].start == pytest.approx(2, abs=0.4)
    prego = next(word for word in timed if words(word.text) == {"prego"})
    assert prego.start == pytest.approx(6 + len(first) / RATE, abs=0.4)
    assert timed[-1].end == pytest.approx(len(ulaw) / RATE, abs=0.5)


@pytest.mark.parametrize(
    "sound",
    [
        b"",
        silence(3),
        mixed(np.random.default_rng(0).normal(0, 2000, 3 * RATE)),
        mixed(8000 * np.sin(np.arange(3 * RATE) * 2 * np.pi * 50 / RATE)),
        b"".join(tone(key, 0.15) + silence(0.1) for key in "1590#"),
        spoken("beep"),
        spoken("../en/tt-monkeys")[: 5 * RATE],
    ],
    ids=["nothing", "silence", "hiss", "hum", "keypad", "beep", "monkeys"],
)
async def test_non_speech_yields_no_text(stub, sound):
    partials = []
    hypothesis = await stub.recognise(sound, "it", ["en"], on_partial=partials.append)
    assert (hypothesis.transcripts, hypothesis.translations, partials) == ((), {}, [])


async def test_calls_at_once_each_get_their_own_words(stub):
    turns = [CONFERENCE, PASSWORD, CONFERENCE]
    results = await asyncio.gather(*(stub.recognise(spoken(name), "it") for name, _ in turns))
    assert all(words(result.text) >= said for result, (_, said) in zip(results, turns, strict=True))


async def test_synthesised_speech_is_understood(stub):
    ulaw = await stub.synthesise("Good morning, your room is ready.", "en")
    assert {"morning", "ready"} <= words((await stub.recognise(ulaw, "en")).text)


async def test_pair_with_no_engine_has_no_translation(stub):
    assert await stub.translate("buongiorno", "it", "de") == ()


@pytest.mark.parametrize("secret", [None, "another secret"])
async def test_wrong_secret_is_refused(stub, secret):
    with pytest.raises(WozlineError, match="WOZLINE_SECRET"):
        await dataclasses.replace(stub, secret=secret).recognise(silence(100), "it")


async def test_unknown_language_is_refused(stub):
    with pytest.raises(WozlineError, match=r'language "ita", only .* it,'):
        await stub.recognise(silence(1), "ita")


async def test_overlong_turn_is_refused(stub):
    with pytest.raises(WozlineError, match="120 s at most"):
        await stub.recognise(silence(121), "it")


async def test_other_version_of_the_protocol_is_refused(stub):
    connection = Connection(*await asyncio.open_connection(stub.host, stub.port), 5)
    await connection.receive()
    await connection.send(Hello(version=2))
    assert "version 1" in (await connection.receive()).reason
    connection.close()


async def test_idle_turn_is_dropped(stub, monkeypatch):
    monkeypatch.setattr(service, "IDLE_SECONDS", 0.3)

    async def audio():
        yield silence(1)
        await asyncio.Event().wait()

    with pytest.raises(ServerUnavailable, match="too slowly"):
        await stub.recognise(audio(), "it")


async def test_request_past_the_limit_is_told_to_come_back(stub, monkeypatch):
    monkeypatch.setattr(service, "MAX_REQUESTS", 0)
    with pytest.raises(ServerUnavailable, match="busy"):
        await stub.translate("ciao", "it", "en")


async def test_taken_port_is_one_clear_error(bare_study):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(WozlineError, match=f"cannot listen on 127.0.0.1:{port}"):
            await service.run(bare_study.overridden(server=port), lambda: None)


async def test_server_does_not_listen_off_loopback_without_a_secret(bare_study, monkeypatch):
    monkeypatch.delenv("WOZLINE_SECRET", raising=False)
    monkeypatch.setattr(service, "serving", None)  # so that even a broken guard opens no port
    exposed = bare_study.server.model_copy(update={"host": "0.0.0.0"})
    with pytest.raises(WozlineError, match="WOZLINE_SECRET"):
        await service.run(bare_study.model_copy(update={"server": exposed}), lambda: None)
