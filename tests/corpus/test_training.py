from collections import Counter

from tests.rig.learning import add_pair, add_turn, heard, small_study, validate
from wozline.corpus.memory import revoke
from wozline.corpus.splits import split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Turn
from wozline.corpus.texts import revise
from wozline.corpus.training import checked_turns
from wozline.protocol.hypothesis import Translation


def test_splits_are_eight_to_one_to_one_and_never_move():
    shares = Counter(split_of(f"call-{number}") for number in range(1000))
    assert shares == {"train": 787, "test": 115, "dev": 98}


def test_only_peoples_texts_of_real_calls_are_learned_from(tmp_path):
    corpus = Corpus(small_study(tmp_path))
    add_turn(corpus, heard("macchina", en=[Translation(text="machine", confidence=1, engine="learned")]))
    add_pair(corpus, "sintetico", "synthetic", synthetic=True)
    turn = add_pair(corpus, "vero", "reviewed", "reviewed")
    validate(corpus, turn, "vero", "hurried")
    assert [(one.transcript, one.translations) for one in checked_turns(corpus)] == [
        ("vero", {"en": "reviewed"})
    ]


def test_revoked_pair_is_left_out_until_it_is_validated_again(tmp_path):
    corpus = Corpus(small_study(tmp_path))
    turn = add_pair(corpus, "vero", "true")
    with corpus.writing() as session:
        revoke(session, 1, "bo")
    assert [(one.translations, one.revoked) for one in checked_turns(corpus)] == [({}, ("en",))]
    validate(corpus, turn, "vero", "true")
    assert [one.translations for one in checked_turns(corpus)] == [{"en": "true"}]


def test_translation_of_a_transcript_that_was_reworded_since_is_left_out(tmp_path):
    corpus = Corpus(small_study(tmp_path))
    for final in ("Una tassa!", "Un taxi."):
        turn = add_pair(corpus, "una tassa", "a tax")
        with corpus.writing() as session:
            revise(session, session.get(Turn, turn.id), "it", final, layer="reviewed", author="bo", seen=1)
    assert [one.translations for one in checked_turns(corpus)] == [{"en": "a tax"}, {}]
