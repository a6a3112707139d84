from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from tests.rig.collection import add_call, empty_corpus, turn
from tests.rig.reviewing import recorded_call, review, stored_texts
from wozline.corpus.markup import MarkupError
from wozline.corpus.memory import recall
from wozline.corpus.review import queue, saving
from wozline.corpus.tables.calls import Call
from wozline.corpus.texts import StaleRevision, find_turn


def claim(corpus, holder, *arguments, **options):
    with corpus.writing() as session:
        found = queue.claim(session, corpus.study, holder, *arguments, **options)
        return found and (found.call_id, found.number)


def waiting(corpus):
    with corpus.reading() as session:
        return queue.waiting(session, corpus.study)


def unreviewed(count):
    return [turn("sì", layer="machine") for _ in range(count)]


def test_each_turn_goes_to_one_person(database, tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    calls = [add_call(corpus, *unreviewed(3)) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        given = list(pool.map(lambda name: claim(corpus, name), "abcdefgh"))
    assert sorted(filter(None, given)) == [(call, number) for call in calls for number in (1, 2, 3)]
    review(corpus, calls[0], 1, "sì/.//", en="Yes.")
    assert waiting(corpus) == {"transcript": 5, "en": 0, "labels": 1}
    corpus.engine.dispose()


def test_a_dialog_stays_with_one_person_until_their_lease_runs_out(corpus, monkeypatch):
    first, second = (add_call(corpus, *unreviewed(2)) for _ in range(2))
    assert [claim(corpus, name) for name in ("ada", "bo", "ada")] == [(first, 1), (second, 1), (first, 1)]
    later = queue.now() + queue.LEASE + timedelta(seconds=1)
    monkeypatch.setattr(queue, "now", lambda: later)
    assert claim(corpus, "cy") == (first, 1)
    assert claim(corpus, "bo", call=second) == (second, 1)


def test_skipped_pilot_and_synthetic_turns_come_last_and_live_ones_never(corpus, monkeypatch):
    monkeypatch.setattr(queue, "_SORTED_AT_ONCE", 2)
    kinds = [{"status": "live"}, {"consented_at": None}, {"synthetic": True}, {}, {}, {}]
    _, _, synthetic, pilot, skipped, ordinary = (add_call(corpus, *unreviewed(1), **kind) for kind in kinds)
    assert claim(corpus, "ada") == (pilot, 1)
    with corpus.writing() as session:
        session.execute(update(Call).filter_by(id=pilot).values(pilot=True))
    assert claim(corpus, "ada") == (skipped, 1)
    with corpus.writing() as session:
        queue.skip(session, find_turn(session, skipped, 1), "ada", queue.TRANSCRIPT)
    order = []
    while place := claim(corpus, "ada"):
        review(corpus, *place, "sì")
        order.append(place[0])
    assert order == [ordinary, skipped, pilot, synthetic]


def test_a_translation_waits_for_its_transcript_and_again_when_that_changes(corpus):
    imported = add_call(corpus, turn("no"))
    call = recorded_call(corpus, "un taxi")
    assert (claim(corpus, "ada", "en"), claim(corpus, "bo", "en")) == ((imported, 1), None)
    review(corpus, imported, 1, "no", en="no")
    review(corpus, call, 1, "un taxi", en="a taxi")
    review(corpus, call, 1, "//ehm/ un taxi")
    assert claim(corpus, "bo", "en") is None
    review(corpus, call, 1, "due taxi")
    assert claim(corpus, "bo", "en") == (call, 1)
    with corpus.reading() as session:
        assert not recall(session, "un taxi", "it", "en") + recall(session, "due taxi", "it", "en")


def test_broken_markup_and_a_stale_save_change_nothing(corpus):
    call = recorded_call(corpus, "uno")
    with pytest.raises(MarkupError, match="column 5"):
        review(corpus, call, 1, "uno /due", en="one")
    review(corpus, call, 1, "uno", en="one")
    edits = {"it": saving.Edit(text="due", seen=1), "en": saving.Edit(text="two", seen=0)}
    with pytest.raises(StaleRevision, match="ada"), corpus.writing() as session:
        saving.save(session, corpus.study, find_turn(session, call, 1), edits, "bo")
    assert stored_texts(corpus, call, 1) == {"it": ("reviewed", "uno"), "en": ("reviewed", "one")}
