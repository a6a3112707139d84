import json

from tests.rig.collection import add_call, turn
from tests.rig.speech import one_zero, silence, spoken
from tests.rig.station import wozline
from wozline.audio.g711 import SILENCE
from wozline.corpus.store import Corpus


def test_a_call_goes_on_during_an_export_and_stays_out_of_it(station, tmp_path):
    corpus = Corpus(station.study)
    earlier = {add_call(corpus, turn("Un taxi/.//")) for _ in range(20)}
    corpus.engine.dispose()
    station.start("client")
    call, speech = station.dial(), spoken("conf-onlyperson")
    call.consent()
    call.say((silence(1.5) + speech) * 2, wait=False)

    options = "--format", "nemo", "--include-unreviewed", "--out", tmp_path / "out"
    result = wozline("export", station.folder, *options)

    assert result.returncode == 0, result.stderr
    call.wait_for("turn-ended", 2)
    call.hang_up()
    assert station.stored(call.id)["status"] == "completed"
    assert one_zero(call.track("caller")).replace(SILENCE, b"") == one_zero(speech * 2).replace(SILENCE, b"")
    lines = (line for path in (tmp_path / "out").glob("*.json") for line in path.read_text().splitlines())
    assert {json.loads(line)["call"] for line in lines} == earlier
