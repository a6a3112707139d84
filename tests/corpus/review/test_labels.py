import json

import pytest

from tests.rig.collection import add_call, add_speaker, exported, turn
from tests.rig.reviewing import heard, meaning_of, recorded_call, review
from tests.rig.speakers import files_holding
from wozline.corpus.labels import carried, checked_labels
from wozline.corpus.review.saving import LabelEdit
from wozline.corpus.texts import Conflict
from wozline.errors import WozlineError
from wozline.study.erasure import erase
from wozline.understanding.labelled import read_labelled

TEXT = "Un'auto per il 3 maggio"
MEANING = meaning_of(TEXT, service="auto", date="3 maggio")
LABELS = LabelEdit(text=TEXT, meaning=MEANING)


def labelled_call(corpus, split="train", **facts):
    call = add_call(corpus, turn(TEXT), speaker_id=add_speaker(corpus, split), **facts)
    review(corpus, call, 1, TEXT, labels=LABELS)
    return call


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Ciao 😀, un'Auto, per il 3 maggio.", ["Auto", "3 maggio"]),
        ("Un'auto per il 4 maggio", ["auto"]),
        ("", []),
    ],
)
def test_concepts_follow_their_words_into_a_corrected_text(text, kept):
    assert [text[one.start : one.end] for one in carried(MEANING, TEXT, text).concepts] == kept


def test_only_current_labels_of_real_training_speakers_are_learned_from(corpus):
    kept, stale, erased = (labelled_call(corpus) for _ in range(3))
    for facts in ({"split": "test"}, {"pilot": True}, {"synthetic": True}):
        labelled_call(corpus, **facts)
    review(corpus, kept, 1, f"//ehm/ {TEXT}")
    review(corpus, stale, 1, "Un taxi")
    review(corpus, erased, 1, "Zanzotto", labels=LabelEdit(text=TEXT, meaning=MEANING, seen=1))
    erase(corpus, "ada", calls=[erased])
    (checked,) = checked_labels(corpus)
    assert (checked.call, checked.labelled.tags) == (kept, ["O", "B-service", "O", "O", "B-date", "I-date"])
    assert not files_holding(corpus.study.data, "Zanzotto")


def test_labels_go_out_with_their_layer_in_a_table_that_training_reads(corpus, tmp_path):
    labelled_call(corpus)
    recorded_call(corpus, heard(TEXT, meaning=meaning_of("Misplaced", "cancel", name="Misplaced")))
    table = exported(corpus, "labels", tmp_path / "labels") / "train.it.tsv"
    assert read_labelled(table) == [one.labelled for one in checked_labels(corpus)]
    out = exported(corpus, "nemo", tmp_path / "nemo", include_unreviewed=True)
    rows = [json.loads(line) for path in out.glob("*.json") for line in path.read_text().splitlines()]
    found = {row["labels_layer"]: (row["call_type"], json.loads(row["concepts"])) for row in rows}
    concepts = [one.model_dump() for one in MEANING.concepts]
    assert found == {"reviewed": ("request", concepts), "machine": ("cancel", [])}
    (grid,) = exported(corpus, "textgrid", tmp_path / "grid").rglob("*.TextGrid")
    assert 'name = "call-type"' in grid.read_text()


@pytest.mark.parametrize(
    ("labels", "error", "cause"),
    [
        (LABELS, Conflict, "ada has changed"),
        (LabelEdit(text="Un taxi", meaning=MEANING, seen=1), WozlineError, "not in the text"),
        (
            LabelEdit(text=TEXT, meaning=meaning_of(TEXT, a="il 3", b="3 maggio"), seen=1),
            WozlineError,
            "overlaps",
        ),
        (LabelEdit(text=TEXT, meaning=meaning_of(TEXT, "=a\tb"), seen=1), WozlineError, "cannot be a label"),
    ],
)
def test_stale_and_malformed_labels_are_refused(corpus, labels, error, cause):
    call = labelled_call(corpus)
    with pytest.raises(error, match=cause):
        review(corpus, call, 1, TEXT, "bo", labels)
