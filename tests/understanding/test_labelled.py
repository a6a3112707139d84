import pytest

from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Concept, Meaning
from wozline.translation.grammar import Labelled
from wozline.understanding.labelled import read_labelled
from wozline.understanding.scores import rejection_curve, score
from wozline.understanding.training import train
from wozline.understanding.words import labelled, resplit

HEADER = "intent\ttokens\ttags\n"


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.tsv").write_bytes(text.encode(encoding))
        return read_labelled(tmp_path / "table.tsv")

    return write


def test_spreadsheet_export_with_other_columns_is_read(table):
    text = 'Tags\tnote\tIntent\tTokens\r\nO B-x\t\task\t"""a"" b"\r\n\r\n\tmine\tbye\tciao\r\n'
    assert table(text, "utf-8-sig") == [("ask", ['"a"', "b"], ["O", "B-x"]), ("bye", ["ciao"], [])]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("ask\ta\tO\n", "no header"),
        (HEADER, "no labelled sentences"),
        (HEADER + "ask\ta b\tO\n", "line 2: 2 tokens have 1 tags"),
        (HEADER + "ask\ta\tdate\n", 'line 2: the tag "date"'),
        (HEADER + "\ta\tO\n", "line 2: a row needs an intent"),
        (HEADER + "ask\ta\tO\tO\n", "line 2: it has more columns"),
    ],
)
def test_fault_is_named_with_its_line(table, text, fault):
    with pytest.raises(WozlineError, match=fault):
        table(text)


def test_call_type_in_another_case_is_the_same_one(table):
    assert {example.intent for example in table(HEADER + "Ask\ta\nask\tb\nask\tc\n")} == {"ask"}


def test_rare_malformed_tag_costs_only_the_tags_of_its_row(table, caplog):
    examples = table(HEADER + "ask\ta\tOdate\n" + 200 * "ask\tb\tO\n")
    assert examples[:2] == [("ask", ["a"], []), ("ask", ["b"], ["O"])]
    assert "line 2" in caplog.text


def test_tags_follow_their_words_into_other_tokens():
    expected = ("ask", ["per", "l'", "aeroporto", "?"], ["O", "B-place", "I-place", "O"])
    assert (
        resplit(Labelled("ask", ["per", "ehm", "l'aeroporto", "?"], ["O", "O", "B-place", "O"]), "it")
        == expected
    )
    assert labelled("ask", "per l'aeroporto?", [("place", 4, 15)], "it") == expected


def test_scores_and_the_rejection_curve():
    examples = [Labelled(intent, ["a", "b"], ["B-x", "B-y"]) for intent in ("ask", "ask", "ask", "other")]
    found = (Concept(name="x", value=None, text="a", start=0, end=1),)
    guesses = [("ask", 1), ("ask", 0.5), ("bye", 0.5), ("ask", 0.25)]
    meanings = [Meaning(type=label, confidence=sure, concepts=found) for label, sure in guesses]
    assert score(examples, meanings) == pytest.approx((50, 6.25, 200 / 3, 50))
    assert rejection_curve(examples, meanings, (0, 0.75)) == [(0, 0, 50), (0.75, 200 / 3, 100)]


def test_table_whose_columns_are_swapped_is_refused_before_training():
    with pytest.raises(WozlineError, match="300 call types"):
        train([Labelled(f"sentence {number}", ["ask"], []) for number in range(300)], "en")
