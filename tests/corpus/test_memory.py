import subprocess
import sys

import pytest
from sqlalchemy import delete, event

from tests.rig.learning import add_pair, heard, small_study, validate
from wozline.corpus import memory
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Translation

MACHINE = Translation(text="By the machine.", confidence=0.8, engine="learned")


@pytest.fixture
def corpus(tmp_path):
    return Corpus(small_study(tmp_path))


def offered(corpus, text):
    hypothesis = memory.with_memory(corpus, heard(text, en=[MACHINE]), "it", ["en", "es"])
    assert "es" not in hypothesis.translations
    return [translation.text for translation in hypothesis.translations["en"]]


def listed(corpus, **options):
    with corpus.reading() as session:
        return [memory.describe(entry) for entry in memory.entries(session, **options)]


def test_validated_pair_comes_first_with_another_date_and_name(corpus):
    add_pair(corpus, "Arrivo il 5 maggio, sono Rossi.", "Rossi, arriving on May 5th.")
    assert offered(corpus, "Arrivo il 22 giugno, sono Neri.") == [
        "Neri, arriving on June 22nd.",
        MACHINE.text,
    ]
    assert offered(corpus, "Parto il 5 maggio, sono Rossi.") == [MACHINE.text]


def test_translation_names_its_entry_and_author(corpus):
    add_pair(corpus, "Un taxi.", "A cab.")
    with corpus.reading() as session:
        assert [one.engine for one in memory.recall(session, "un taxi", "it", "en")] == ["memory:1 (ada)"]
        assert memory.recall(session, "un taxi", "es", "en") == []


def test_reviewed_wins_over_a_later_live_edit_and_the_new_over_the_old(corpus):
    for target, layer in (("Old.", "wizard"), ("Reviewed.", "reviewed"), ("New.", "wizard")):
        add_pair(corpus, "Un taxi.", target, layer)
    assert offered(corpus, "Un taxi.") == ["Reviewed.", "New.", "Old.", MACHINE.text]


def test_saving_a_turn_again_replaces_its_entry(corpus):
    turn = add_pair(corpus, "Un taxi.", "A cba.")
    validate(corpus, turn, "Un taxi.", "A cab.")
    assert [entry["target"] for entry in listed(corpus)] == ["A cab."]
    validate(corpus, turn, "Un taxi.", " ")
    assert listed(corpus) == []


def test_review_removes_the_sentence_that_the_wizard_misheard(corpus):
    turn = add_pair(corpus, "Una tassa.", "A cab.")
    validate(corpus, turn, "Un taxi.", "A cab.", "reviewed")
    assert offered(corpus, "Una tassa.") == [MACHINE.text]


def test_entry_that_may_not_fit_is_offered_second(corpus):
    add_pair(corpus, "È incluso.", "It is included.")
    assert offered(corpus, "È incluso?") == [MACHINE.text, "It is included."]


def test_revoked_entry_is_on_record_but_not_used(corpus):
    add_pair(corpus, "Un taxi.", "A cab.")
    with corpus.writing() as session:
        memory.revoke(session, 1, "bo")
        with pytest.raises(WozlineError, match="no entry 2"):
            memory.revoke(session, 2, "bo")
    assert offered(corpus, "Un taxi.") == [MACHINE.text]
    assert listed(corpus) == []
    assert [(entry["author"], entry["revoked_by"]) for entry in listed(corpus, revoked=True)] == [
        ("ada", "bo")
    ]


def test_entries_go_with_their_call(corpus):
    add_pair(corpus, "Un taxi.", "A cab.")
    with corpus.writing() as session:
        session.execute(delete(Call))
    assert listed(corpus, revoked=True) == []


def test_search_takes_its_text_literally(corpus):
    add_pair(corpus, "Il 10%.", "Ten per cent.")
    add_pair(corpus, "Un taxi.", "A cab.")
    assert [entry["source"] for entry in listed(corpus, search="%")] == ["Il 10%."]


@pytest.mark.skipif("config.getoption('postgresql')", reason="It reads SQLite's plan.")
def test_lookup_uses_indexes(corpus):
    statements = []
    event.listen(corpus.engine, "before_cursor_execute", lambda *given: statements.append(given[2:4]))
    with corpus.reading() as session:
        memory.recall(session, "Un taxi.", "it", "en")
        query, parameters = statements[-1]
        plan = str(session.connection().exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", parameters).all())
    assert "ix_memory_pattern" in plan
    assert "SCAN" not in plan


def test_the_media_process_can_use_it_without_loading_a_compiler():
    script = "import sys, wozline.corpus.untranslated; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
