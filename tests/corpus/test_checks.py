import pytest

from tests.rig.collection import add_call, empty_corpus, tone, turn
from wozline.corpus.checks import check_corpus
from wozline.corpus.lexicon.entries import save_entry


@pytest.fixture
def corpus(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    with corpus.writing() as session:
        save_entry(session, "it", "sì", "s i", author="ada")
    return corpus


def test_sound_turn_has_no_findings(corpus):
    add_call(corpus, turn("Sì/.// //[noise]/", en="Yes."))
    assert list(check_corpus(corpus)) == []


@pytest.mark.parametrize(
    ("markup", "english", "ulaw", "expected"),
    [
        ("sì", "", None, "warning: completeness: there is no translation into en"),
        ("sì", ("yes", "machine"), None, "warning: completeness: no one has checked"),
        ("sì/.", "yes", None, "fault: markup: column 3"),
        ("sì.", "yes", None, "warning: markup: punctuation in the acoustic transcript; write /.//"),
        ("sì [cough]", "yes", None, "warning: markup: a noise"),
        ("sì no no", "yes", None, 'warning: lexicon: "no" has only a proposed'),
        ("sì//\\2/", "yes", None, 'fault: lexicon: "sì\\2" has no pronunciation'),
        ("sì " * 30, "yes", None, "warning: audio: 30 words cannot"),
        ("sì", "yes", tone(2), "fault: audio: the turn ends after its track"),
        ("sì", "yes", tone(4, level=20), "warning: audio: the level is only"),
        ("sì", "yes", tone(4, level=32767), "% of the samples are clipped"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_each_flaw_is_found(corpus, markup, english, ulaw, expected):
    call = add_call(corpus, turn(markup, en=english), ulaw=ulaw)
    (finding,) = check_corpus(corpus)
    assert expected in str(finding).replace(f"call {call}, turn 1: ", "")


def test_lost_track_and_partly_reviewed_dialog_are_found(corpus):
    call = add_call(corpus, turn("sì", en="yes"), turn("no", layer="machine"))
    corpus.files(call).track("caller").unlink()
    assert [(one.area, one.turn, one.blocking) for one in check_corpus(corpus)] == [
        ("completeness", None, False),
        ("audio", 1, True),
    ]
