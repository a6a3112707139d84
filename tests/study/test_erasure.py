import os
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from tests.rig.learning import validate
from tests.rig.speakers import add_call, enrol, files_holding, start_call
from wozline.config.database import DATABASE_URL
from wozline.config.speakers import PrivacySettings
from wozline.corpus.audit import audit_entries
from wozline.corpus.databases import postgresql, sqlite
from wozline.corpus.listing import list_calls
from wozline.corpus.releases.register import register
from wozline.corpus.settling import settle
from wozline.corpus.splits import split_of
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Turn
from wozline.corpus.tables.releases import Release
from wozline.corpus.training import checked_turns
from wozline.errors import WozlineError
from wozline.protocol.entries import WizardActed
from wozline.study.codes import new_code, spaced
from wozline.study.erasure import erase, find_subject
from wozline.study.retention import purge
from wozline.study.rounds import list_rounds, mark_pilot, start_round
from wozline.translation.store import ModelStore, Provenance

pytestmark = pytest.mark.usefixtures("database")


def reviewed_call(corpus, word, **who):
    call = add_call(corpus, f"heard {word}", **who)
    with corpus.writing() as session:
        turn = session.scalar(select(Turn).filter_by(call_id=call))
        turn.note = f"noted {word} " * 500  # long enough to spill into pages of its own
    validate(corpus, turn, f"detto {word}", f"said {word}")
    return call


def train(corpus, task, *calls):
    store = ModelStore(corpus.study.data)
    with store.drafting() as drafts:
        (drafts / task).mkdir()
        store.publish(task, drafts / task, Provenance(calls=calls))
    return store


@pytest.fixture
def holding(database, request):
    """The files of a study and of its database server in which a text can be found."""

    def search(corpus, trace):
        found = files_holding(corpus.study.folder, trace)
        if database == "postgresql":
            files = request.getfixturevalue("postgresql").written_files(os.environ[DATABASE_URL])
            found += [path.name for path in files if trace.encode() in path.read_bytes()]
        return found

    return search


def calls_left(corpus):
    return [call["id"] for call in list_calls(corpus)]


def test_no_byte_of_an_erased_speaker_is_left_and_the_others_are_whole(corpus, holding):
    gone, kept = enrol(corpus, "Zenobia Quartararo", "Anna Neri")
    theirs, others = [], []
    for _ in range(8):
        theirs.append(reviewed_call(corpus, "xilofono", speaker=gone["id"]))
        others.append(reviewed_call(corpus, "mandolino", speaker=kept["id"]))
    train(corpus, "it-en", theirs[0], others[0])
    store = train(corpus, "it-es", others[0])
    with corpus.writing() as session:
        register(session, Release(name="v1", path="v1", author="ada", statistics={}), theirs[:1])
        register(session, Release(name="v2", path="v2", author="ada", statistics={}), others[:1])
        session.execute(text("ANALYZE"))  # as PostgreSQL does by itself, keeping samples of each column
    traces = ("xilofono", "Quartararo", gone["code"], gone["link"].rpartition("/")[2])
    assert all(holding(corpus, trace) for trace in traces)

    erased = erase(corpus, "ada", speakers=[gone["id"]])

    assert [holding(corpus, trace) for trace in traces] == [[]] * 4
    assert (erased.calls, erased.models, erased.releases) == (sorted(theirs), ["it-en"], ["v1"])
    assert (store.current("it-en"), store.current("it-es").exists()) == (None, True)
    assert [turn.call for turn in checked_turns(corpus)] == others
    with corpus.reading() as session:
        assert [entry["subject"] for entry in audit_entries(session, action="erased")] == [gone["id"]]


def test_who_listened_to_a_live_call_is_logged_once_and_outlives_the_call(corpus):
    call, recording = start_call(corpus, "ciao")
    for at in (2, 3):
        recording.add_entry(WizardActed(at=at, wizard="bea", action="listen"))
    recording.flush(sync=False)
    erase(corpus, "ada", calls=[call])
    recording.close()
    with corpus.reading() as session:
        logged = [(entry["actor"], entry["action"]) for entry in audit_entries(session, search=call)]
    assert logged == [("ada", "erased"), ("bea", "listened")]


def test_a_guest_is_found_by_their_reference_and_a_slip_is_noticed(corpus):
    reference = new_code()
    call = add_call(corpus, "xilofono", reference=reference)
    assert find_subject(corpus, spaced(reference)).calls == [call]
    with pytest.raises(WozlineError, match="a digit is wrong"):
        find_subject(corpus, reference[:-1] + str((int(reference[-1]) + 1) % 10))


def test_calls_that_only_a_journal_knows_of_are_erased_too(corpus):
    (gone,) = enrol(corpus, "Zenobia")
    _, before = start_call(corpus, "xilofono", speaker=gone["id"])
    erase(corpus, "ada", speakers=[gone["id"]])
    _, after = start_call(corpus, "xilofono", speaker=gone["id"])
    before.close()
    after.close()
    settle(corpus)
    assert (calls_left(corpus), files_holding(corpus.study.folder, "xilofono")) == ([], [])


def test_an_erasure_says_so_when_a_reader_keeps_it_from_scrubbing(corpus, holding, monkeypatch):
    monkeypatch.setattr(postgresql, "WAIT_SECONDS", 0.2)
    monkeypatch.setattr(sqlite, "_PRAGMAS", (*sqlite._PRAGMAS, "busy_timeout=200"))
    corpus.engine.dispose()
    call = reviewed_call(corpus, "clavicembalo")
    with corpus.reading() as export:
        assert export.scalar(select(Turn.id))
        with pytest.raises(WozlineError, match="another program is reading"):
            erase(corpus, "ada", calls=[call])
    assert calls_left(corpus) == []
    assert holding(corpus, "clavicembalo")
    purge(corpus)
    assert holding(corpus, "clavicembalo") == []


def test_only_what_is_past_the_retention_period_is_purged(corpus):
    (anna,) = enrol(corpus, "Anna")
    old, young = (add_call(corpus, "ciao", now() - timedelta(days), speaker=anna["id"]) for days in (32, 29))
    assert purge(corpus) == []
    corpus.study = corpus.study.model_copy(update={"privacy": PrivacySettings(retention_days=30)})
    assert [(erased.speakers, erased.calls) for erased in purge(corpus)] == [([], [old])]
    assert calls_left(corpus) == [young]


def test_training_goes_by_speaker_and_leaves_a_pilot_round_out(corpus):
    (anna,) = enrol(corpus, "Anna")
    for name, calls in (("trial", 1), ("spring", 12)):
        with corpus.writing() as session:
            start_round(session, name, name == "trial", "ada")
        for _ in range(calls):
            reviewed_call(corpus, name, speaker=anna["id"])
    learned = {(turn.transcript, turn.split) for turn in checked_turns(corpus)}
    assert learned == {("detto spring", split_of(anna["id"]))}
    with corpus.writing() as session:
        assert [(one["calls"], one["pilot_calls"]) for one in list_rounds(session)] == [(1, 1), (12, 0)]
        assert mark_pilot(session, ["trial"], False, "ada") == 1
    assert len(list(checked_turns(corpus))) == 13
