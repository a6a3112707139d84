import itertools

from tests.rig.speech import PASSWORD, silence, spoken
from wozline.audio.g711 import RATE
from wozline.server import pieces
from wozline.server.pieces import Pieces


def spans_of(ulaw, chunk=RATE):
    found = Pieces()
    for start in range(0, len(ulaw), chunk):
        found.add(ulaw[start : start + chunk])
    found.finish()
    return found.spans


def test_piece_keeps_a_margin_around_the_speech_and_no_more():
    speech = spoken(PASSWORD[0])
    ((start, end),) = spans_of(silence(2) + speech + silence(2))
    assert 1.5 * RATE < start < 1.9 * RATE
    assert 1.9 * RATE < end - len(speech) < 2.5 * RATE


def test_long_turn_is_cut_the_same_streamed_or_whole():
    ulaw = spoken("conf-adminmenu") + spoken("demo-abouttotry")
    spans = spans_of(ulaw, len(ulaw))
    assert len(spans) > 2
    assert all(a.end <= b.start for a, b in itertools.pairwise(spans))
    assert spans == spans_of(ulaw, 160)


def test_speech_with_no_pause_is_cut_to_fit_the_window_and_none_is_lost(monkeypatch):
    monkeypatch.setattr(pieces.SpeechDetector, "probability", lambda *_: 0.9)
    spans = spans_of(silence(70))
    assert all(end - start < 25 * RATE for start, end in spans)
    assert all(a.end == b.start for a, b in itertools.pairwise(spans))
    assert (spans[0].start, spans[-1].end // RATE) == (0, 70)
