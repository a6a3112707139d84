import errno
import os
from datetime import UTC, datetime

import pytest

from wozline.corpus import backlog, texts
from wozline.corpus.listing import list_calls
from wozline.corpus.recording import Recording
from wozline.corpus.replay import replay
from wozline.corpus.settling import settle
from wozline.corpus.store import Corpus
from wozline.protocol.entries import Closed, Consented, Heard, Opened, TurnEnded
from wozline.protocol.hypothesis import Hypothesis, Transcript

HEARD = Hypothesis(model="test", transcripts=(Transcript(text="una camera", confidence=0.9),))


@pytest.fixture
def corpus(station):
    corpus = Corpus(station.study)
    yield corpus
    corpus.engine.dispose()


@pytest.fixture
def recording(corpus):
    """A live call of two seconds with one turn, not yet recognised."""
    recording = Recording(corpus.files("call"))
    recording.add_audio(b"\x01" * 16000, b"\x02" * 16000)
    recording.add_entry(Opened(at=0, started_at=datetime.now(UTC), line="sip", language="it", staffed=False))
    recording.add_entry(Consented(at=0.1, wording="Press one."))
    recording.add_entry(TurnEnded(at=2, turn=1, start=0.5, end=1.5, mode="auto"))
    recording.flush(sync=True)
    yield recording
    recording.close()


def test_replaying_again_adds_only_what_is_new(corpus, recording):
    replay(corpus, "call")
    recording.add_entry(Heard(at=3, turn=1, hypothesis=HEARD))
    recording.add_entry(Closed(at=3, ending="caller"))
    recording.flush(sync=True)
    replay(corpus, "call")
    replay(corpus, "call")
    (call,) = list_calls(corpus)
    assert (call["status"], [turn["recognised"] for turn in call["turns"]]) == ("completed", ["una camera"])


def test_a_journal_torn_in_mid_line_is_mended(corpus, recording):
    recording.close()
    with corpus.files("call").journal.open("ab") as journal:
        journal.write(b'{"at":2.1,"kind":"ke')
    settle(corpus)
    (call,) = list_calls(corpus)
    assert (call["status"], call["seconds"], len(call["turns"])) == ("interrupted", 2, 1)


def test_a_waiting_turn_is_leased_to_one_worker(corpus, recording):
    settle(corpus)
    assert backlog.claim(corpus) is None
    recording.close()
    settle(corpus)
    waiting = backlog.claim(corpus)
    assert (waiting.ulaw, backlog.claim(corpus)) == (b"\x01" * 8000, None)
    backlog.postpone(corpus, waiting, 0)
    backlog.complete(corpus, backlog.claim(corpus), HEARD)
    assert next(list_calls(corpus))["turns"][0]["recognised"] == "una camera"


def test_what_a_full_disk_refused_is_written_later(corpus, recording, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    recording.add_audio(b"\x03" * 800, b"\x04" * 800)
    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(os, "pwrite", full)
        recording.flush(sync=False)
    recording.flush(sync=False)
    assert corpus.files("call").span("caller", 0, 9) == b"\x01" * 16000 + b"\x03" * 800


def test_a_stale_save_is_refused_and_a_late_hypothesis_replaces_no_edit(corpus, recording):
    replay(corpus, "call")
    with corpus.writing() as session:
        turn = texts.find_turn(session, "call", 1)
        texts.revise(session, turn, "it", "una doppia", layer="wizard", author="ada", seen=0)
        texts.add_hypothesis(turn, HEARD)
        with pytest.raises(texts.StaleRevision, match="ada has changed"):
            texts.revise(session, turn, "it", "una singola", layer="wizard", author="bea", seen=0)
    (turn,) = next(list_calls(corpus))["turns"]
    assert (turn["recognised"], turn["transcript"]) == ("una camera", "una doppia")
