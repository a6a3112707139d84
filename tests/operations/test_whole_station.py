"""Real phones, real speech and the real recogniser."""

import contextlib
import json

import pytest

from tests.rig.phones import baresip, sipp
from tests.rig.speech import CONFERENCE, PASSWORD, SOUNDS, silence, spoken, words
from tests.rig.station import Station, wozline
from tests.rig.wizard import wizard_answering
from wozline.corpus import texts
from wozline.corpus.files import CallFiles
from wozline.corpus.store import Corpus


@pytest.fixture(scope="module", params=["auto", "assisted"])
def running(request, tmp_path_factory):
    with Station(tmp_path_factory.mktemp("study"), mode=request.param) as station:
        station.start()
        with wizard_answering(station, "booked") if request.param == "assisted" else contextlib.nullcontext():
            yield station


@pytest.mark.parametrize("phone", [sipp, baresip])
def test_a_call_is_stored_with_the_right_words(running, phone, tmp_path):
    phone(tmp_path, running.study.sip.port, silence(0.5) + spoken(CONFERENCE[0]) + silence(2))
    call = running.stored(recognised=True)
    (turn,) = call["turns"]
    assert (call["status"], turn["mode"]) == ("completed", running.study.mode)
    assert CONFERENCE[1] <= words(turn["recognised"])
    assert "person" in words(turn["translations"]["en"])
    played = [
        entry.prompt
        for entry in CallFiles(running.study.data, call["id"]).entries()
        if entry.kind == "prompt"
    ]
    assert ("booked" in played) == (running.study.mode == "assisted")


def test_the_commands_place_a_call_list_it_and_recognise_it_again(station):
    station.start("client")
    files = [SOUNDS / f"{name}.wav" for name, _ in (CONFERENCE, PASSWORD)]
    assert wozline("call", station.study.sip.uri, *files).returncode == 0
    call = station.stored()
    station.kill()
    corpus = Corpus(station.study)
    with corpus.writing() as session:
        texts.revise(
            session,
            texts.find_turn(session, call["id"], 1),
            "it",
            "Sola.",
            layer="wizard",
            author="a",
            seen=0,
        )

    assert "2/2" in wozline("recognise", station.folder).stderr
    assert "0/0" in wozline("recognise", station.folder).stderr
    first, second = json.loads(wozline("calls", station.folder, "--json").stdout)["turns"]
    assert CONFERENCE[1] <= words(first["recognised"])
    assert PASSWORD[1] <= words(second["recognised"])
    assert (first["transcript"], second["transcript"]) == ("Sola.", second["recognised"])
