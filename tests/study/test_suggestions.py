"""Which prompt is suggested: from the study's files at first, and then from what wizards chose."""

import pytest

from tests.rig.journals import Journal, meaning
from tests.rig.station import Station
from wozline.corpus.store import Corpus
from wozline.corpus.tallies import recount_stale
from wozline.dialog.repertoire import load_repertoire
from wozline.study.erasure import erase
from wozline.study.suggestions.habits import learn_habits
from wozline.study.suggestions.ranking import Ranker


@pytest.fixture
def corpus(tmp_path):
    return Corpus(Station(tmp_path / "study").study)


def ranker(corpus):
    recount_stale(corpus)
    with corpus.reading() as session:
        repertoire = load_repertoire(corpus.study.folder)
        ranking = Ranker(repertoire, learn_habits(session, repertoire.script), "en")
    return lambda journal, place=0: ranking.rank(journal.entries)[place]


def asks(call_type, *concepts, **facts):
    return Journal(wizard="anna", **facts).says("…", meaning=meaning(call_type, *concepts))


def test_before_any_call_the_call_type_and_the_words_decide(corpus):
    suggested = ranker(corpus)
    assert suggested(asks("complaint")) == "what-problem"
    assert suggested(asks("cancel").plays("hold").says("", meaning=meaning("other"))) == "what-to-cancel"
    breakfast = Journal().says("A che ora è la colazione?", meaning=meaning("information"))
    assert suggested(breakfast) == "breakfast"
    assert suggested(Journal().says("A che ora è la colazione?"), place=1) == "breakfast"
    assert (
        suggested(asks("request").plays("which-dates").says("?", meaning=meaning("other", answer="repeat")))
        == "which-dates"
    )
    assert suggested(Journal().says()) == "accept"


def test_it_asks_for_what_the_request_lacks_and_then_closes_it(corpus):
    suggested = ranker(corpus)
    call = Journal(wizard="anna").says("Non funziona la doccia.", meaning=meaning("complaint"))
    assert suggested(call) == "which-room"
    assert (
        suggested(call.plays("which-room").says("La 12.", meaning=meaning("other", answer="inform")))
        == "apology"
    )
    assert suggested(call.plays("apology")) == "technician"
    assert suggested(call.plays("technician")) == "anything-else"
    call.plays("anything-else")
    assert suggested(call.says("No, grazie.", meaning=meaning("other", answer="no"))) == "goodbye"
    assert (
        suggested(call.plays("go-on").says("Il frigo è rotto.", meaning=meaning("complaint"))) == "which-room"
    )


def test_it_does_not_ask_for_what_the_caller_has_said(corpus):
    call = Journal(wizard="anna").says("Vorrei una camera doppia.", meaning=meaning("request"))
    assert ranker(corpus)(call) == "which-dates"
    assert ranker(corpus)(call.plays("which-dates")) == "how-many", "which-room-type is its first successor"


def test_wizards_choices_are_learned_for_like_situations_only(database, corpus):
    calls = []
    for _ in range(2):
        calls.append(asks("request", "date").plays("hold").plays("full").store(corpus))
        calls.append(asks("request", "hour").plays("on-its-way").store(corpus))
        calls.append(asks("request", "hour").plays("on-its-way").store(corpus))
    for _ in range(3):
        asks("complaint", synthetic=True).plays("goodbye").store(corpus)
        asks("complaint").plays("goodbye", automaton=True).says().plays("accept").store(corpus)
    suggested = ranker(corpus)
    assert suggested(asks("request", "date")) == "full"
    assert suggested(asks("request", "hour")) == "on-its-way"
    later = asks("cancel").plays("anything-else").says("…", meaning=meaning("request", "date"))
    assert suggested(later) == "full"
    assert suggested(Journal().says()) == "on-its-way", "what most often followed, while the words are late"
    assert suggested(asks("complaint")) == "what-problem"

    erase(corpus, "ada", calls=calls)
    assert ranker(corpus)(asks("request", "date")) != "full"
