import pytest
from sqlalchemy import delete

from tests.rig.labelling import GRAMMAR
from tests.rig.learning import add_turn, heard, share_cache, small_study
from tests.rig.station import until
from wozline.corpus.labels import revise_labels
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.operations.retraining import retrain
from wozline.protocol.hypothesis import Concept, Meaning
from wozline.server.understanding import Understanding
from wozline.translation.store import ModelStore

TASK = "understanding-it"
COMPLAINT = "Il letto è rotto."


@pytest.fixture
def corpus(tmp_path, tmp_path_factory, monkeypatch):
    share_cache(tmp_path_factory, monkeypatch)
    return Corpus(small_study(tmp_path, GRAMMAR))


def label(corpus, text, call_type, thing="", **call):
    turn, start = add_turn(corpus, heard(text), **call), text.index(thing)
    concepts = [Concept(name="thing", value=thing, text=thing, start=start, end=start + len(thing))]
    meaning = Meaning(type=call_type, confidence=1, concepts=concepts if thing else ())
    with corpus.writing() as session:
        revise_labels(session, session.get(Turn, turn.id), meaning, author="ada", seen=0)
    return turn.call_id


def retrained(corpus, **options):
    (outcome,) = retrain(corpus.study, TASK, **options)
    return outcome


def test_server_builds_a_model_takes_up_a_retrained_one_and_drops_it_with_its_call(corpus):
    with Understanding(corpus.study) as understanding:

        def meaning(text, language="it"):
            return understanding.meaning(heard(text).transcripts, language)

        assert until(lambda: meaning("Annulli un tavolo."), 200).type == "cancel"
        assert meaning("Cancel a table.", "en") is None

        taught = label(corpus, COMPLAINT, "complaint", "Il letto")
        label(corpus, "Il tavolo è rotto.", "complaint", "Il tavolo", split="test")
        label(corpus, "Grazie mille.", "thanks", synthetic=True)
        assert "1 test turns, accuracy goes from 0.0 to 100.0" in retrained(corpus).reason
        assert ModelStore(corpus.study.data).provenance(TASK).calls == (taught,)
        until(lambda: meaning(COMPLAINT).type == "complaint")
        assert meaning(COMPLAINT).concepts[0].text == "Il letto"
        assert retrained(corpus).reason == "there is nothing new to learn"

        with corpus.writing() as session:
            session.execute(delete(Call).where(Call.id == taught))
        assert not retrained(corpus).published
        until(lambda: meaning(COMPLAINT).type != "complaint")


def test_worse_model_is_published_only_by_force(corpus):
    for text in ("Annulli subito.", "Annulli subito tutto.", "Annulli subito, grazie."):
        label(corpus, text, "request")
    label(corpus, "Annulli subito, per favore.", "cancel", split="test")
    assert retrained(corpus).reason.startswith("it is worse")
    assert ModelStore(corpus.study.data).current(TASK) is None
    assert retrained(corpus, force=True).published


def test_study_with_no_grammar_gets_its_first_model_from_corrections(tmp_path):
    corpus = Corpus(small_study(tmp_path, None))
    label(corpus, COMPLAINT, "complaint")
    assert "two call types" in retrained(corpus).reason
    label(corpus, "Vorrei un taxi.", "request")
    assert retrained(corpus).reason == "it is the first model"
