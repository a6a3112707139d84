import pytest

from tests.rig.collection import add_call, empty_corpus, exported, turn
from tests.rig.reviewing import review
from wozline.corpus.lexicon.entries import remove_entry, save_entry, unknown_words
from wozline.corpus.lexicon.usage import WordCounts, examples, missing_words
from wozline.errors import WozlineError


@pytest.fixture
def corpus(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    add_call(corpus, turn("Il bus//\\2/ //[noise]/ il /bancomat/bancoma/"), turn("taxi", layer="machine"))
    return corpus


def test_words_are_missing_until_they_are_reviewed(corpus):
    with corpus.writing() as session:
        missing = [(one.word, one.variant, one.count) for one in missing_words(session, "it")]
        assert missing == [("il", 1, 2), ("bus", 2, 1), ("bancoma", 1, 1)]
        save_entry(session, "it", "Il", "i l", author="ada")
        assert save_entry(session, "it", "bus", "b a s", variant=None, author="ada").variant == 2
        assert [one.word for one in missing_words(session, "it")] == ["bancoma"]
        remove_entry(session, "it", "il", 1)
        assert unknown_words(session, "it", "il bus\\2 bus\\3 [noise]") == ["il", "bus\\3"]


def test_export_lists_variants_and_no_word_that_stays_behind(corpus, tmp_path):
    with corpus.writing() as session:
        save_entry(session, "it", "bus", "b a s", variant=2, author="ada")
        save_entry(session, "it", "rossi", "r o ss i", author="ada")
    out = exported(corpus, "lexicon", tmp_path / "out")
    assert (out / "dict.txt").read_text() == "bancoma: b a n k o m a\nbus\\1: b u s\nbus\\2: b a s\nil: i l\n"
    assert {"bus b u s", "bus b a s", "[noise] NSN"} < set(
        (out / "dict/lexicon.txt").read_text().splitlines()
    )


@pytest.mark.parametrize(
    ("word", "phonemes", "cause"),
    [
        ("cena", "ch e n a", '"ch" is not a phoneme'),
        ("due parole", "a", "not one word"),
        ("cena", " ", "SAMPA"),
    ],
)
def test_bad_entry_is_refused(corpus, word, phonemes, cause):
    with corpus.writing() as session, pytest.raises(WozlineError, match=cause):
        save_entry(session, "it", word, phonemes, author="ada")


def test_counts_and_examples_follow_a_corrected_transcript(corpus):
    call, counts = add_call(corpus, turn("È l'autobus//\\2/ del bus")), WordCounts("it")
    with corpus.reading() as session:
        counts.catch_up(session)
        assert [len(examples(session, "it", *word, 5)) for word in (("è", 1), ("bus", 2), ("bu", 1))] == [
            1,
            1,
            0,
        ]
    review(corpus, call, 1, "il taxi")
    with corpus.reading() as session:
        assert counts.catch_up(session) == 1
        assert {one.word: one.count for one in counts.missing(session)} == {
            "il": 3,
            "bus": 1,
            "bancoma": 1,
            "taxi": 1,
        }
        assert not examples(session, "it", "è", 1, 5)
