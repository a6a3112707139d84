"""Speakers and guests on real SIP calls."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from tests.rig.speakers import enrol, files_holding
from tests.rig.speech import CONFERENCE, one_zero, silence, spoken
from tests.rig.station import Station, edit_toml, until, wozline
from wozline.audio.g711 import SILENCE
from wozline.audio.keypad import tone
from wozline.client import roster
from wozline.client.archive import Archive
from wozline.corpus.store import Corpus
from wozline.prompts.catalogue import load_catalogue
from wozline.study.codes import new_code
from wozline.study.erasure import erase

SPEECH = spoken(CONFERENCE[0])[:12000]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("study"), mode="auto", calls={"pause_seconds": 0.4}) as station:
        brief = {"audio": "audio/number-1.flac"}
        hurried = ("accept", "anything-else", "goodbye", "scenario", "reference", "request", "no-code")
        edit_toml(station.folder / "prompts.toml", {"prompts": dict.fromkeys(hurried, brief)})
        station.start("client")
        yield station
        assert "Traceback" not in "".join(station.output), "".join(station.output)


@pytest.fixture(scope="module")
def corpus(client):
    corpus = Corpus(client.study)
    yield corpus
    corpus.engine.dispose()


def audible(ulaw):
    return one_zero(ulaw).replace(SILENCE, b"")


def admitted(client, speaker):
    call = client.dial()
    call.consent()
    call.press(speaker["code"])
    call.wait_until_prompted("request")
    return call


def see_through(call):
    call.say(SPEECH + silence(0.5))
    call.wait_until_prompted("anything-else")
    call.press("2")


def test_a_guest_is_read_the_reference_that_erases_their_call(client):
    call = client.dial()
    call.consent()
    see_through(call)
    until(lambda: "ask-understood" in call.prompts())
    call.press("4")
    call.hang_up()
    stored = client.stored(call.id)
    assert (stored["answers"], stored["finished"], stored["ending"]) == ({"understood": 4}, True, "dialog")
    audio = load_catalogue(client.folder).audio
    assert b"".join(audible(audio[f"number-{digit}"]) for digit in stored["reference"]) in audible(
        call.track("station")
    )
    assert wozline("speakers", "erase", client.folder, stored["reference"], "--yes").returncode == 0
    assert not call.files.folder.exists()


def test_a_speaker_goes_on_after_a_dropped_call_and_their_code_leaves_no_trace(client, tmp_path):
    (tmp_path / "list.csv").write_text("name\nAnna Neri\n")
    assert wozline("speakers", "import", client.folder, tmp_path / "list.csv").returncode == 0
    anna = json.loads(wozline("speakers", "list", client.folder, "--json", "--search", "neri").stdout)
    dropped = client.dial()
    dropped.consent()
    dropped.say(b"".join(tone(digit, 0.1) + silence(0.1) for digit in anna["code"]))
    dropped.wait_until_prompted("request")
    dropped.say(SPEECH + silence(0.3))
    dropped.hang_up()
    stored = client.stored(dropped.id)
    assert (stored["speaker"], stored["finished"], stored["consent_version"][:2]) == (anna["id"], False, "1-")
    assert audible(dropped.track("caller")) == audible(SPEECH)
    assert [entry.key for entry in dropped.entries("key")] == ["1"]
    assert files_holding(client.study.data / "calls", anna["code"]) == []
    assert anna["code"] not in "".join(client.output)

    again = admitted(client, anna)
    see_through(again)
    again.wait_for("finished")
    again.hang_up()
    client.stored(again.id)
    onward = admitted(client, anna)
    onward.hang_up()
    assert [call.wait_for("identified").position for call in (dropped, again, onward)] == [1, 1, 2]


def test_a_caller_without_a_code_is_turned_away_unrecorded(client, corpus):
    enrol(corpus, "Bea")
    call = client.dial()
    call.consent()
    call.say(SPEECH)
    call.press(new_code())
    until(lambda: "wrong-code" in call.prompts())
    call.press("1#2#")
    assert client.stored(call.id)["status"] == "no-code"
    assert audible(call.track("caller")) == b""


def test_a_speaker_is_known_while_the_database_is_locked(client, corpus):
    (carla,) = enrol(corpus, "Carla")
    with closing(sqlite3.connect(client.study.data / "corpus.sqlite", timeout=30)) as blocker:
        blocker.execute("BEGIN EXCLUSIVE")
        call = admitted(client, carla)
        call.say(SPEECH)
        call.hang_up()
    stored = client.stored(call.id)
    assert (stored["speaker"], len(stored["turns"])) == (carla["id"], 1)


def test_erasing_a_speaker_cuts_their_live_call_off(client, corpus):
    (dora,) = enrol(corpus, "Dora")
    call = admitted(client, dora)
    erase(corpus, "ada", speakers=[dora["id"]])
    assert call.hung_up.wait(15)
    until(lambda: not call.files.lease.exists())
    assert not call.files.folder.exists()
    assert call.id not in [stored["id"] for stored in client.calls()]


def test_guesses_over_many_calls_are_slowed_and_a_speaker_still_gets_in(client, corpus, monkeypatch):
    (elsa,) = enrol(corpus, "Elsa")
    waits = []

    async def note(seconds):
        waits.append(seconds)

    async def guess():
        known = roster.Roster(Archive(client.study))
        await known.refresh(30)
        monkeypatch.setattr(asyncio, "sleep", note)
        for code in ["123"] * 30 + [new_code() for _ in range(11)]:
            assert await known.holder_of_code(code) is None
        assert waits == []
        return await known.holder_of_code(elsa["code"])

    assert asyncio.run(guess()) == elsa["id"]
    assert 0 < waits.pop() <= 5
