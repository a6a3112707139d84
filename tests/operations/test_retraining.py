import pytest
from sqlalchemy import delete

from tests.rig.learning import add_pair, add_turn, heard, share_cache, small_study, validate
from wozline.corpus.memory import revoke
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.operations.retraining import FEWEST_LISTS, retrain
from wozline.translation import first_use, learned
from wozline.translation.material import Material
from wozline.translation.rescoring import Rescorer
from wozline.translation.store import ModelStore

TOWEL = ("Vorrei un asciugamano.", "I would like a towel.")


@pytest.fixture
def corpus(tmp_path, tmp_path_factory, monkeypatch):
    share_cache(tmp_path_factory, monkeypatch)
    return Corpus(small_study(tmp_path))


def retrained(study, only="it-en", **options):
    (outcome,) = retrain(study, only, **options)
    return outcome


def translated(study, text):
    return learned.load(first_use.existing_model(Material(study), ("it", "en"))).translate_text(text)


def test_correction_is_learned_for_other_sentences_and_test_calls_are_not(corpus):
    taught = add_pair(corpus, *TOWEL)
    add_pair(corpus, "Ci serve un asciugamano.", "We need a towel.", split="test")
    add_pair(corpus, "Vorrei un ombrello.", "I would like an umbrella.", split="test")
    outcome = retrained(corpus.study)
    test_calls = outcome.comparisons[0]
    assert outcome.published
    assert test_calls.sentences == 2
    assert test_calls.new["chrF"].value > test_calls.current["chrF"].value
    assert translated(corpus.study, "Avete un asciugamano?") == "Do you have a towel?"
    assert "umbrella" not in translated(corpus.study, "Vorrei un ombrello.")
    assert ModelStore(corpus.study.data).provenance("it-en").calls == (taught.call_id,)
    assert retrained(corpus.study).reason == "there is nothing new to learn"


def test_bad_bitext_is_not_published_unless_forced(corpus, tmp_path):
    lines = (
        f"{start} {thing}.\tBanana.\n"
        for start in ("Vorrei", "Ci serve")
        for thing in ("un taxi", "una camera")
    )
    (tmp_path / "bad.tsv").write_text("".join(lines) * 40)
    study = small_study(tmp_path, bitext=[{"files": ["bad.tsv"], "languages": ["it", "en"], "weight": 1000}])
    assert retrained(study).reason == "its chrF is lower on grammar"
    assert translated(study, "Vorrei un taxi.") == "I would like a taxi."
    assert retrained(study, force=True).published
    assert "Banana" in translated(study, "Vorrei un taxi.")


@pytest.mark.parametrize("how", ["retired", "deleted", "revoked"])
def test_withdrawn_data_comes_out_though_the_score_falls(corpus, how):
    taught = add_pair(corpus, *TOWEL)
    add_pair(corpus, "Avete un ombrello?", "Do you have an umbrella?")
    add_pair(corpus, *TOWEL, split="test")
    assert retrained(corpus.study).published
    with corpus.writing() as session:
        if how == "revoked":
            revoke(session, 1, "bo")
        else:
            session.execute(delete(Call).filter_by(id=taught.call_id))
    if how == "retired":
        assert ModelStore(corpus.study.data).retire([taught.call_id]) == ["it-en"]
    assert retrained(corpus.study).published
    assert "towel" not in translated(corpus.study, TOWEL[0])
    assert "umbrella" in translated(corpus.study, "Avete un ombrello?")


def test_study_without_a_grammar_learns_from_its_calls_alone(tmp_path):
    corpus = Corpus(small_study(tmp_path, None))
    assert not retrained(corpus.study).published
    add_pair(corpus, *TOWEL)
    assert retrained(corpus.study).published
    assert translated(corpus.study, TOWEL[0]) == TOWEL[1]


def test_rescoring_is_on_only_while_it_lowers_word_error(corpus):
    def add_checked(split, said):
        turn = add_turn(corpus, heard("una camera coppia", "una camera doppia"), split)
        validate(corpus, turn, said, "")

    for split in ("train", "dev", "test") * FEWEST_LISTS:
        add_checked(split, "una camera doppia")
    store = ModelStore(corpus.study.data)
    assert retrained(corpus.study, "transcripts-it").published
    rescorer = Rescorer.load(store.current("transcripts-it"))
    assert (
        rescorer.rescore(heard("la camera coppia", "la camera doppia").transcripts)[0].text
        == "la camera doppia"
    )
    for _ in range(FEWEST_LISTS + 1):
        add_checked("test", "una camera coppia")
    assert not retrained(corpus.study, "transcripts-it").published
    assert store.current("transcripts-it") is None
