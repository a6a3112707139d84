"""Speakers, and calls of theirs that are written as a client would write them."""

import secrets

from wozline.corpus.recording import Recording
from wozline.corpus.settling import settle
from wozline.corpus.tables.base import now
from wozline.protocol import entries
from wozline.protocol.hypothesis import Hypothesis, Transcript
from wozline.study.importing import import_speakers
from wozline.study.speakers import describe_speakers, find_speakers


def listed(corpus):
    with corpus.reading() as session:
        return list(describe_speakers(session, corpus.study, find_speakers(session)))


def enrol(corpus, *names):
    import_speakers(corpus, "\n".join(["name", *names]).encode(), "list.csv", "ada")
    return [speaker for speaker in listed(corpus) if speaker["name"] in names]


def start_call(corpus, said, started_at=None, **who):
    """A call that is only in its journal so far: its id, and its recording."""
    call = f"call-{secrets.token_hex(4)}"
    recording = Recording(corpus.files(call))
    recording.add_audio(said.encode().ljust(16000), bytes(16000))
    heard = Hypothesis(model="test", transcripts=(Transcript(text=said, confidence=0.9),))
    for entry in (
        entries.Opened(at=0, started_at=started_at or now(), line="sip", language="it", staffed=False),
        entries.Consented(at=0.1, wording="Press one.", version="1"),
        entries.Identified(at=0.2, **who),
        entries.TurnEnded(at=2, turn=1, start=0.5, end=1.5, mode="auto"),
        entries.Heard(at=2, turn=1, hypothesis=heard),
    ):
        recording.add_entry(entry)
    recording.flush(sync=False)
    return call, recording


def add_call(corpus, said, started_at=None, **who):
    call, recording = start_call(corpus, said, started_at, **who)
    recording.add_entry(entries.Closed(at=2, ending="caller"))
    recording.flush(sync=False)
    recording.close()
    settle(corpus)
    return call


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
