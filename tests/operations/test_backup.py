import errno
import os
import shutil
import threading
from contextlib import closing

import pytest
import soundfile
from sqlalchemy import select

from tests.rig.collection import empty_corpus
from tests.rig.learning import add_pair
from tests.rig.speakers import add_call, enrol, files_holding, listed, start_call
from tests.rig.station import wozline
from wozline.audio.g711 import SILENCE
from wozline.config.database import DATABASE_URL
from wozline.config.study import load_study
from wozline.corpus import accounts
from wozline.corpus.listing import list_calls
from wozline.corpus.replay import replay
from wozline.corpus.review import queue
from wozline.corpus.review.redaction import Redaction, redact
from wozline.corpus.store import Corpus
from wozline.corpus.tables.accounts import Ticket
from wozline.corpus.texts import find_turn, revise
from wozline.errors import WozlineError
from wozline.operations import backup as backing_up
from wozline.operations.restoring import check_backup, restore
from wozline.protocol import entries
from wozline.study.erasure import erase
from wozline.translation.store import ModelStore, Provenance


@pytest.fixture
def corpus(database, tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    yield corpus
    corpus.engine.dispose()


@pytest.fixture
def lose_database(database, request, monkeypatch):
    def lose():
        if database == "postgresql":
            cluster = request.getfixturevalue("postgresql")
            monkeypatch.setenv(DATABASE_URL, url := cluster.new_database())
            request.addfinalizer(lambda: cluster.give_back(url))

    return lose


def back_up(corpus, out, meanwhile=lambda *_: None):
    backing_up.back_up(corpus, out, "ada", meanwhile)
    return out


def restored(backup, folder, ledgers=None):
    report = restore(backup, folder, ledgers, "ada", lambda *_: None)
    return Corpus(load_study(folder)), report


def train(corpus, task, *calls):
    store = ModelStore(corpus.study.data)
    with store.drafting() as drafts:
        (drafts / task).mkdir()
        (drafts / task / "weights").write_text(task)
        store.publish(task, drafts / task, Provenance(calls=calls))


def test_the_commands_bring_back_a_study_whose_machine_is_gone(corpus, lose_database, tmp_path):
    folder, backup = corpus.study.folder, tmp_path / "backup"
    (anna,) = enrol(corpus, "Anna")
    call = add_call(corpus, "buongiorno", speaker=anna["id"])
    add_pair(corpus, "uno", "one")
    train(corpus, "it-en", call)
    accounts.add(corpus, "bea", "wizard")
    before = list(list_calls(corpus)), listed(corpus), corpus.files(call).track("caller").read_bytes()

    assert wozline("backup", folder, backup).stdout == f"Backed up to {backup}. Calls: 2.\n"
    corpus.engine.dispose()
    shutil.rmtree(folder)
    lose_database()
    done = wozline("restore", backup, folder)

    assert done.returncode == 0, done.stderr
    assert "No ledger newer than the backup" in done.stderr
    assert not any(path.stat().st_mode & 0o077 for top in (backup, folder) for path in (top, *top.rglob("*")))
    corpus = Corpus(load_study(folder))
    assert (
        list(list_calls(corpus)),
        listed(corpus),
        corpus.files(call).track("caller").read_bytes(),
    ) == before
    assert (ModelStore(corpus.study.data).current("it-en") / "weights").read_text() == "it-en"
    assert [account.name for account in accounts.list_accounts(corpus)] == ["bea"]
    with corpus.reading() as session:
        assert session.scalar(select(Ticket)) is None
    add_pair(corpus, "due", "two")
    corpus.engine.dispose()


def test_calls_that_go_on_start_or_end_during_a_backup_come_back_whole(corpus, lose_database, tmp_path):
    live, recording = start_call(corpus, "pronto")
    ended, stop = [add_call(corpus, "prima")], threading.Event()

    def talk():
        turn = 1
        while not stop.is_set():
            turn += 1
            recording.add_audio(b"\x55" * 8000, SILENCE * 8000)
            recording.add_entry(
                entries.TurnEnded(at=turn + 1, turn=turn, start=turn, end=turn + 1, mode="auto")
            )
            recording.flush(sync=False)
            replay(corpus, live)
            ended.append(add_call(corpus, "intanto"))

    with corpus.writing() as session:
        revise(
            session, find_turn(session, ended[0], 1), "it", "Prima.", layer="reviewed", author="ada", seen=0
        )
    with closing(recording):
        (talking := threading.Thread(target=talk)).start()
        try:
            backup = back_up(corpus, tmp_path / "backup")
        finally:
            stop.set()
            talking.join()
    lose_database()
    copy, _ = restored(backup, tmp_path / "copy")

    calls = {call["id"]: call for call in list_calls(copy)}
    assert calls.keys() == {path.name for path in copy.study.data.glob("calls/*")} > {live, ended[0]}
    assert calls[live]["status"] == "interrupted"
    assert calls[ended[0]]["turns"][0]["transcript"] == "Prima."
    for call in calls.values():
        journalled = [entry for entry in copy.files(call["id"]).entries() if entry.kind == "turn-ended"]
        assert call["status"] != "live"
        assert len(call["turns"]) == len(journalled)
        seconds = {soundfile.info(call[track]).duration for track in ("caller_track", "station_track")}
        assert len(seconds) == 1
        assert all(turn["end"] <= max(seconds) for turn in call["turns"])
    copy.engine.dispose()


@pytest.mark.parametrize(
    ("database", "where"),
    [("postgresql", "in place"), ("sqlite", "beside the study"), ("sqlite", "elsewhere, with the ledgers")],
    indirect=["database"],
)
def test_what_was_erased_or_redacted_since_stays_so(corpus, lose_database, tmp_path, where):
    gone, kept = enrol(corpus, "Zenobia", "Anna")
    theirs = add_call(corpus, "xilofono", speaker=gone["id"])
    early, late = (
        add_call(corpus, f"sono {name}", speaker=kept["id"]) for name in ("Bertolazzi", "Quartararo")
    )
    train(corpus, "it-en", theirs)
    train(corpus, "it-es", late)
    redact(corpus, early, 1, Redaction(0, 1, "Bertolazzi", "sono [redacted]", 0), "ada")
    folder, backup = corpus.study.folder, back_up(corpus, tmp_path / "backup")
    erase(corpus, "ada", speakers=[gone["id"]])
    redact(corpus, late, 1, Redaction(0, 1, "Quartararo", "sono [redacted]", 0), "ada")
    traces = ("xilofono", "Zenobia", "Quartararo")
    assert all(files_holding(backup, trace) for trace in traces)
    corpus.engine.dispose()
    lose_database()

    if where == "in place":
        shutil.rmtree(corpus.study.data)
        copy, report = restored(backup, folder)
    elif where == "beside the study":
        copy, report = restored(backup, tmp_path / "copy")
    else:
        copy, report = restored(backup, tmp_path / "copy", folder.rename(tmp_path / "saved"))

    assert (report.erased.calls, report.redacted, report.knew_later_deeds) == ([theirs], [late], True)
    assert [files_holding(copy.study.folder, trace) for trace in traces] == [[]] * 3
    assert [speaker["id"] for speaker in listed(copy)] == [kept["id"]]
    transcripts = {call["id"]: call["turns"][0]["transcript"] for call in list_calls(copy)}
    assert transcripts.keys() == {early, late}
    assert "sono" in transcripts[early]
    assert "sono" not in transcripts[late]
    assert copy.files(late).span("caller", 0, 1) == SILENCE * 8000
    assert list(ModelStore(copy.study.data).root.glob("it-*")) == []
    with copy.writing() as session:
        assert queue.claim(session, copy.study, "bea").call_id == late
    copy.engine.dispose()


def test_an_erasure_does_not_wait_for_a_backup_and_is_part_of_it(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    first, second, kept = sorted(add_call(corpus, "ciao") for _ in range(3))
    backup = back_up(
        corpus, tmp_path / "backup", lambda done, _: done == 1 and erase(corpus, "ada", calls=[first, second])
    )
    shutil.rmtree(corpus.study.folder)
    copy, _ = restored(backup, tmp_path / "copy")
    assert [call["id"] for call in list_calls(copy)] == [kept]
    assert [path.name for path in copy.study.data.glob("calls/*")] == [kept]


def test_a_backup_that_fails_leaves_nothing(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    add_call(corpus, "ciao")

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(OSError, match="No space"):
        back_up(corpus, tmp_path / "backups" / "monday", fill_the_disk)
    assert list((tmp_path / "backups").iterdir()) == []
    with pytest.raises(WozlineError, match="inside the study"):
        back_up(corpus, corpus.study.folder / "backup")


def test_a_restore_overwrites_nothing_and_takes_no_damaged_backup(corpus, database, lose_database, tmp_path):
    call = add_call(corpus, "ciao")
    backup = back_up(corpus, tmp_path / "backup")
    with pytest.raises(WozlineError, match="nothing is overwritten"):
        restored(backup, corpus.study.folder)
    with pytest.raises(WozlineError, match="neither a study nor empty"):
        restored(backup, tmp_path)
    if database == "postgresql":
        with pytest.raises(WozlineError, match="holds a study already"):
            restored(backup, tmp_path / "copy")
    with pytest.raises(WozlineError, match="is not a backup"):
        check_backup(corpus.study.folder)
    lose_database()
    track = backup / "study" / corpus.files(call).track("caller").relative_to(corpus.study.folder)
    track.chmod(0o600)
    track.write_bytes(track.read_bytes()[:-1])
    with pytest.raises(WozlineError, match=r"caller\.wav has changed"):
        restored(backup, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()
