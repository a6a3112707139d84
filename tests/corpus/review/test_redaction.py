import re

import pytest

from tests.rig.collection import all_text, exported
from tests.rig.reviewing import heard, meaning_of, recorded_call, review, stored_span, stored_texts
from tests.rig.speakers import files_holding
from wozline.audio.g711 import SILENCE
from wozline.corpus import backlog
from wozline.corpus.exports.formats import FORMATS
from wozline.corpus.lexicon.entries import save_entry
from wozline.corpus.lexicon.usage import WordCounts
from wozline.corpus.review import boundaries
from wozline.corpus.review.redaction import Redaction, redact
from wozline.corpus.review.saving import LabelEdit
from wozline.corpus.tallies import recount_stale
from wozline.corpus.texts import find_turn
from wozline.errors import WozlineError
from wozline.protocol import entries

SAID, MISHEARD = "Sono Zanzotto", "Sono Sansoto"
FORMS = ("Zanzotto", "zanzotto", "Sansoto", "sansoto", "Zanzoto", "Zanzottum")


def labels(text, **concepts):
    return LabelEdit(text=text, meaning=meaning_of(text, **concepts))


def traces(corpus):
    return [(form, name) for form in FORMS for name in files_holding(corpus.study.data, form)]


@pytest.mark.skipif("config.getoption('postgresql')", reason="It searches SQLite's file.")
def test_nothing_that_derives_from_the_words_is_left_on_disk_or_goes_out(corpus, tmp_path):
    hypothesis = heard(
        MISHEARD, "Sono Zanzoto", en="I am Sansoto", meaning=meaning_of(MISHEARD, name="Sansoto")
    )
    confirming = [
        entries.Enquired(at=4.8, number=1, status="open", values={"name": "Sansoto"}, question="confirm"),
        entries.PromptStarted(
            at=4.8, prompt="confirm", text="Zanzoto?", seconds=0.1, digest="x", wizard=None
        ),
        entries.Enquired(at=5, number=1, status="dropped"),
        entries.PromptStarted(at=5, prompt="confirm", text="Sansoto?", seconds=1, digest="x", wizard=None),
    ]
    call = recorded_call(corpus, hypothesis, "Grazie", later=confirming)
    review(corpus, call, 1, SAID, en="I am Zanzottum", labels=labels(SAID, name="Zanzotto"))
    review(corpus, call, 2, "Grazie", en="Thanks", labels=labels("Grazie"))
    counts = WordCounts("it")
    with corpus.writing() as session:
        save_entry(session, "it", "zanzotto", "dz a n dz o tt o", author="ada")
        find_turn(session, call, 2).note = "ask Zanzotto"
        counts.catch_up(session)
    recount_stale(corpus)
    earlier = exported(corpus, "nemo", tmp_path / "earlier")
    assert {form for form, _ in traces(corpus)} >= set(FORMS) - {"sansoto"}

    done = redact(corpus, call, 1, Redaction(3, 4, "Zanzotto", "Sono [redacted]", seen=1), "bo")
    backlog.complete(corpus, backlog.load(corpus, 1), hypothesis)

    assert (traces(corpus), done.turns, done.releases) == ([], [1], [f"export to {earlier}"])
    span = corpus.files(call).span
    assert span("caller", 3, 4) == span("station", 3, 4) == span("station", 5, 6) == SILENCE * 8000
    assert span("caller", 2.5, 3).strip(SILENCE) and span("caller", 4, 4.5).strip(SILENCE)
    with corpus.reading() as session:
        counts.catch_up(session)
        assert {one.word for one in counts.missing(session)} == {"sono", "grazie"}
    for format in FORMATS:
        text = all_text(exported(corpus, format, tmp_path / format, include_unreviewed=True))
        assert not re.search("|".join(FORMS), text), format


def test_a_turn_that_once_held_the_words_is_wiped_and_others_that_say_them_are_named(corpus):
    call = recorded_call(corpus, f"Pronto {MISHEARD}", "Sì, Zanzotto")
    with corpus.writing() as session:
        boundaries.split(session, corpus, find_turn(session, call, 1), 3, "Pronto", SAID, "ada")
    review(corpus, call, 1, "Pronto")
    done = redact(corpus, call, 3, Redaction(3.5, 4, "Zanzotto", "Sono [redacted]", seen=0), "bo")
    assert (done.turns, done.also_said_in) == ([1, 3], [2])
    assert stored_texts(corpus, call, 1)["it"] == ("reviewed", "Pronto")
    redact(corpus, call, 2, Redaction(*stored_span(corpus, call, 2), "Zanzotto", "Sì", seen=0), "bo")
    assert traces(corpus) == []


@pytest.mark.parametrize(
    ("redaction", "cause"),
    [
        (Redaction(3, 4, "/12/dodici/", "camera dodici", 0), 'still holds "dodici"'),
        (Redaction(3, 4, " ", "", 0), "Give the words"),
        (Redaction(0, 1, "12", "camera", 0), "Select the stretch"),
        (Redaction(3, 4, "12", "camera /[redacted]", 0), "not closed"),
    ],
)
def test_a_redaction_that_would_miss_its_aim_changes_nothing(corpus, redaction, cause):
    call = recorded_call(corpus, "camera 12")
    track = corpus.files(call).track("caller").read_bytes()
    with pytest.raises(WozlineError, match=cause):
        redact(corpus, call, 1, redaction, "bo")
    assert corpus.files(call).track("caller").read_bytes() == track
    assert stored_texts(corpus, call, 1) == {"it": ("machine", "camera 12")}
