"""What the corpus's code takes for granted holds on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update
from sqlalchemy.exc import IntegrityError

from tests.rig.collection import add_call, add_speaker, empty_corpus, turn
from wozline.corpus import backlog
from wozline.corpus.review import queue
from wozline.corpus.tables.base import Base, now
from wozline.corpus.tables.calls import Round, Turn
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.corpus.texts import StaleRevision, find_turn, revise

RIVALS = 8


@pytest.fixture
def corpus(database, tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    assert corpus.engine.dialect.name == database
    yield corpus
    corpus.engine.dispose()


def at_once(work):
    start = threading.Barrier(RIVALS)
    with ThreadPoolExecutor(RIVALS) as pool:
        return list(pool.map(lambda rival: (start.wait(), work(rival))[1], range(RIVALS)))


def test_the_migration_makes_the_tables_that_the_code_declares(corpus):
    with corpus.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []


def test_a_writer_sees_all_writers_of_its_call_before_it(corpus):
    call = add_call(corpus, turn("ciao"))

    def extend(rival):
        for _ in range(5):
            with corpus.writing(call if rival % 2 else None) as session:
                find_turn(session, call, 1).end += 1

    at_once(extend)
    with corpus.reading() as session:
        assert find_turn(session, call, 1).end == 3 + 5 * RIVALS


def test_a_reader_keeps_its_snapshot(corpus):
    with corpus.reading() as session:
        assert session.scalar(select(func.count(Speaker.id))) == 0
        add_speaker(corpus)
        assert session.scalar(select(func.count(Speaker.id))) == 0


def test_each_turn_is_claimed_once_at_the_desk_and_once_from_the_backlog(corpus):
    add_call(corpus, *(turn("ciao", "machine") for _ in range(RIVALS - 2)))
    with corpus.writing() as session:
        session.execute(update(Turn).values(due_at=now()))

    def at_the_desk(rival):
        with corpus.writing() as session:
            return queue.claim(session, corpus.study, f"rival-{rival}")

    for claimed in (at_once(at_the_desk), at_once(lambda _: backlog.claim(corpus))):
        assert sorted(one.number for one in claimed if one) == list(range(1, RIVALS - 1))


def test_of_those_who_save_over_one_version_one_gets_through(corpus):
    call = add_call(corpus, turn("ciao"))

    def save(rival):
        try:
            with corpus.writing() as session:
                revise(
                    session,
                    find_turn(session, call, 1),
                    "it",
                    "salve",
                    layer="reviewed",
                    author=str(rival),
                    seen=1,
                )
        except StaleRevision:
            return False
        return True

    assert sum(at_once(save)) == 1


def test_texts_sort_and_match_alike(corpus):
    names = ["Zeta", "a b", "a%b", "a\\b", "ab", "alfa", "È", "é", "😀"]
    with corpus.writing() as session:
        session.add_all(Round(name=name) for name in reversed(names))

    def found(*conditions):
        with corpus.reading() as session:
            return session.scalars(select(Round.name).where(*conditions).order_by(Round.name)).all()

    assert found() == names
    assert found(Round.name.contains("zet")) == []
    assert found(Round.name.icontains("zet")) == ["Zeta"]
    assert [found(Round.name.contains(sign, autoescape=True)) for sign in "%\\\0"] == [["a%b"], ["a\\b"], []]


def test_what_one_database_would_refuse_is_stored_alike(corpus):
    speaker = add_speaker(corpus, name="a\0b\ud800", note="c\0d\udfff😀", kept="\\u0000", size=float("nan"))
    with corpus.reading() as session:
        stored = session.get(Speaker, speaker)
        assert stored.identity.name == "a\ufffdb\ufffd"
        assert stored.attributes == {"note": "c\ufffdd\ufffd😀", "kept": "\\u0000", "size": None}
        assert session.scalar(select(Speaker.attributes["kept"].as_string())) == "\\u0000"
        assert session.get(Turn, 2**40) is None
        sums = session.execute(select(func.sum(Identity.number), func.avg(Identity.number))).one()
        assert tuple(map(type, sums)) == (int, float)


def test_an_error_quotes_no_row(corpus):
    with corpus.writing() as session:
        session.add(Round(name="Quartararo"))
    with pytest.raises(IntegrityError) as refused, corpus.writing() as session:
        session.add(Round(name="Quartararo"))
    assert "Quartararo" not in f"{refused.value} {refused.value.orig!r} {refused.value.__cause__}"
