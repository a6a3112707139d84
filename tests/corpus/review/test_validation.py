from collections import Counter

import pytest

from tests.rig.collection import add_call, turn
from tests.rig.station import wozline
from wozline.corpus.validation import agreement, report
from wozline.corpus.validation.sample import draw_sample
from wozline.errors import WozlineError

FIVE_WORDS = "Vorrei una camera con bagno/.//"


def dialog(corpus, turns, **facts):
    return add_call(corpus, *(turn(FIVE_WORDS, en="A room with a bath.") for _ in range(turns)), **facts)


def drawn(corpus, seed, words):
    sample = draw_sample(corpus, seed, "ada", words)
    with corpus.reading() as session:
        return [
            (one.band, one.turn.call_id, one.turn.number) for one in report.judgements(session, sample.id)
        ]


def test_a_seed_draws_the_papers_shares_from_short_medium_and_long_dialogs(corpus):
    bands = {
        dialog(corpus, turns): band
        for band, turns in {"long": 13, "short": 3, "medium": 7}.items()
        for _ in "ab"
    }
    dialog(corpus, 5, pilot=True)
    sample = drawn(corpus, 1, 100)
    assert Counter(band for band, _, _ in sample) == {"short": 2, "medium": 6, "long": 12}
    assert all(bands[call] == band for band, call, _ in sample)
    assert drawn(corpus, 1, 100) == sample != drawn(corpus, 2, 100)


@pytest.mark.parametrize(
    ("errors", "verdict"),
    [
        ([["misalignment"], ["meaning"]], "valid"),
        ([["misalignment"], ["misalignment"]], "not valid"),
        ([["naturalness"], ["syntax"]], "not valid"),
    ],
)
def test_each_limit_is_five_per_cent_of_the_sentences(corpus, errors, verdict):
    dialog(corpus, 40)
    sample = draw_sample(corpus, 1, "ada", 1000)
    with corpus.writing() as session:
        assert report.report(session, sample)["verdict"] == "unfinished"
        for pair, faults in zip(report.judgements(session, sample.id), errors + [[]] * 38, strict=True):
            report.judge(session, pair.id, faults, "bo")
        assert report.report(session, sample)["verdict"] == verdict


def test_agreement_counts_the_words_as_said_by_someone_who_has_not_read_them(corpus):
    dialog(corpus, 3)
    sample = draw_sample(corpus, 1, "ada").id
    with corpus.writing() as session:
        assert not agreement.open_to(session, sample, "account-ada")
        same, other, judged = agreement.open_to(session, sample, "bo")
        report.judge(session, report.judgements(session, sample)[2].id, [], "bo")
        with pytest.raises(WozlineError, match="someone else"):
            agreement.transcribe_again(session, judged.id, "sì", "bo")
        agreement.transcribe_again(session, same.id, "vorrei //[cough]/ una camera, con bagno", "bo")
        agreement.transcribe_again(session, other.id, "vorrei una camera col bagno", "bo")
    result = wozline("validation", corpus.study.folder)
    assert "agreement: 90.00% of 10 words" in result.stdout
    assert result.returncode == 1 and "unfinished" in result.stderr


def test_an_unreviewed_corpus_says_why_it_has_no_sample(corpus):
    add_call(corpus, turn("sì", "machine"))
    with pytest.raises(WozlineError, match="not reviewed yet"):
        draw_sample(corpus, 1, "ada")
