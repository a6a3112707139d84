"""Naming a database, and moving a study to it."""

import socket

import pytest
from sqlalchemy import delete, make_url, select, text
from sqlalchemy.exc import OperationalError

from tests.rig.collection import empty_corpus
from tests.rig.learning import add_pair, add_turn, heard
from tests.rig.ports import free_port
from tests.rig.postgresql import PASSWORD
from tests.rig.speakers import add_call, enrol, listed
from tests.rig.station import wozline
from wozline.config.database import DATABASE_PASSWORD, DATABASE_URL, database_url
from wozline.corpus.databases import connecting
from wozline.corpus.listing import list_calls
from wozline.corpus.moving import move_database
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Turn
from wozline.corpus.tables.memory import MemoryEntry
from wozline.corpus.texts import add_machine_text
from wozline.corpus.untranslated import Untranslated
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Translation


@pytest.fixture
def url(postgresql):
    """Of a new database, which is not yet named in the environment."""
    url = postgresql.new_database()
    yield url
    postgresql.give_back(url)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("hunter2", "must read"),
        ("mysql://ada:hunter2@127.0.0.1/db", "must read"),
        ("postgresql://ada:x@hunter2@127.0.0.1/db", "must read"),
        ("postgresql://ada:hunter2/x@127.0.0.1:port/db", "must read"),
        ("postgresql://ada@127.0.0.1/db?password=hunter2", "takes only"),
        ("postgres://ada:hunter2@127.0.0.1:{closed}/db", "cannot be opened: .*refused"),
        ("postgresql://wozline:hunter2@127.0.0.1:{port}/wozline", "password authentication failed"),
        ("postgresql://wozline@127.0.0.1:{port}/wozline", "password authentication failed"),
        ("postgresql://wozline:hunter2@127.0.0.1:{port}/wozline?sslmode=verify-full", "refuses SSL"),
    ],
)
def test_a_faulty_url_is_explained_without_its_password(postgresql, tmp_path, monkeypatch, written, cause):
    monkeypatch.setenv(DATABASE_URL, written.format(port=postgresql.port, closed=free_port()))
    with pytest.raises(WozlineError, match=cause) as refused:
        empty_corpus(tmp_path)
    assert "hunter2" not in str(refused.value)


def test_a_silent_server_is_given_up_on_and_a_long_query_is_not(url, tmp_path, monkeypatch):
    monkeypatch.setenv(DATABASE_URL, url)
    monkeypatch.setattr(connecting, "_CONNECT_SECONDS", 1)
    with empty_corpus(tmp_path).reading() as session:
        session.execute(text("SELECT pg_sleep(1.2)"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv(DATABASE_URL, f"postgresql://ada@127.0.0.1:{silent.getsockname()[1]}/db")
        with pytest.raises(WozlineError, match="timed out"):
            empty_corpus(tmp_path)


def test_the_link_can_be_encrypted_and_the_server_verified(postgresql, url, tmp_path, monkeypatch):
    def opened(query):
        monkeypatch.setenv(
            DATABASE_URL, url.replace("127.0.0.1", "localhost").replace("sslmode=disable", query)
        )
        return empty_corpus(tmp_path)

    with postgresql.encrypted() as certificate:
        with pytest.raises(WozlineError, match="certificate verify failed"):
            opened("sslmode=verify-full")
        for query in ("", "sslmode=require", f"sslrootcert={certificate}"):
            with opened(query).reading() as session:
                assert session.scalar(text("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))


def test_a_study_is_never_given_a_second_database_or_anothers(postgresql, url, tmp_path, monkeypatch):
    monkeypatch.setenv(DATABASE_URL, url.replace(f":{PASSWORD}", ""))
    monkeypatch.setenv(DATABASE_PASSWORD, PASSWORD)
    corpus = empty_corpus(tmp_path / "ours")
    assert PASSWORD not in f"{corpus.name} {corpus.engine!r}"
    with pytest.raises(WozlineError, match="holds a study already"):
        empty_corpus(tmp_path / "another")
    monkeypatch.setenv(DATABASE_URL, postgresql.url("wozline"))
    with pytest.raises(WozlineError, match="is empty"):
        Corpus(corpus.study)
    monkeypatch.delenv(DATABASE_URL)
    with pytest.raises(WozlineError, match="is in PostgreSQL"):
        Corpus(corpus.study)


def test_a_writer_gives_up_waiting_and_a_cut_connection_is_replaced(postgresql, url, tmp_path, monkeypatch):
    monkeypatch.setenv(DATABASE_URL, url)
    monkeypatch.setitem(connecting._SETTINGS, "lock_timeout", 100)
    corpus = empty_corpus(tmp_path)
    cut = "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE application_name = 'wozline'"
    with pytest.raises(OperationalError, match="network error"), corpus.writing() as first:
        first.execute(select(1))
        with pytest.raises(OperationalError, match="lock timeout"), corpus.writing() as second:
            second.execute(select(1))
        postgresql.run(cut)
    for _ in range(2):
        postgresql.run(cut)
        assert add_call(corpus, "ciao") in [call["id"] for call in list_calls(corpus)]


def test_calls_are_stored_side_by_side_and_no_late_commit_is_overlooked(url, tmp_path, monkeypatch):
    monkeypatch.setenv(DATABASE_URL, url)
    corpus = empty_corpus(tmp_path)
    slow, quick = (add_turn(corpus, heard()) for _ in range(2))
    untranslated = Untranslated(corpus)
    with corpus.writing(slow.call_id) as first:
        add_machine_text(first.get(Turn, slow.id), "it", "prima", "test")
        first.flush()
        with corpus.writing(quick.call_id) as second:
            add_machine_text(second.get(Turn, quick.id), "it", "dopo", "test")
        wanted = untranslated.next()
        assert wanted.text == "dopo"
        untranslated.store(wanted, [Translation(text="after", confidence=1, engine="test")])
        assert untranslated.next() is None
    assert untranslated.next().text == "prima"


def test_a_stopped_study_moves_whole_and_its_ids_go_on(postgresql, tmp_path, monkeypatch):
    corpus = empty_corpus(tmp_path)
    (anna,) = enrol(corpus, "Anna")
    add_call(corpus, "perché 100% \\ 😀", speaker=anna["id"])
    for word in ("uno", "due"):
        add_pair(corpus, word, word)
    with corpus.writing() as session:
        session.execute(delete(MemoryEntry).filter_by(id=2))
    before = list(list_calls(corpus)), listed(corpus)
    monkeypatch.setenv(DATABASE_URL, postgresql.new_database("wozline"))
    with pytest.raises(WozlineError, match="move-database"):
        Corpus(corpus.study)
    with pytest.raises(WozlineError, match="Stop the station"):
        move_database(corpus.study.data, database_url())
    corpus.engine.dispose()

    moved = wozline("move-database", tmp_path)

    assert moved.returncode == 0, moved.stderr
    assert list(tmp_path.rglob("*sqlite*")) == []
    corpus = Corpus(corpus.study)
    assert (list(list_calls(corpus)), listed(corpus)) == before
    add_pair(corpus, "tre", "three")
    with corpus.reading() as session:
        assert sorted(session.scalars(select(MemoryEntry.id))) == [1, 3]
    corpus.engine.dispose()


def test_a_move_whose_copy_differs_changes_nothing(postgresql, url, tmp_path):
    corpus = empty_corpus(tmp_path)
    call = add_call(corpus, "ciao")
    corpus.engine.dispose()
    name = make_url(url).database
    postgresql.run("ALTER TABLE turns ALTER start TYPE numeric(9)", name)  # which rounds
    with pytest.raises(WozlineError, match='"turns" differs'):
        move_database(corpus.study.data, make_url(url))
    corpus = Corpus(corpus.study)
    assert [one["id"] for one in list_calls(corpus)] == [call]
    corpus.engine.dispose()
    postgresql.run("ALTER TABLE turns ALTER start TYPE float", name)
    assert move_database(corpus.study.data, make_url(url)) > 0
