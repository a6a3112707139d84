import pytest
from hypothesis import given
from hypothesis import strategies as st

from wozline.translation.text import analyse, render

languages = st.sampled_from(["it", "en", "es"])


@given(st.integers(2, 999_999), languages)
def test_spelled_number_reads_back(number, language):
    [slot] = analyse(render("$NUMBER", str(number), "words", language), language).slots
    assert slot.value == str(number)


@given(st.integers(1, 12), st.sampled_from([0, 5, 15, 20, 30, 45, 50]), languages)
def test_spelled_hour_reads_back(hour, minute, language):
    value = f"{hour}:{minute:02}"
    [slot] = analyse(render("$HOUR", value, "words", language), language).slots
    assert (slot.category, slot.value) == ("$HOUR", value)


def test_slots_give_their_value_and_their_place_in_the_text():
    text = "Ehm, sono Anna Neri, camera tre zero cinque, dall'8 maggio alle 7.30, pago 12,50 euro"
    found = [(slot.category, slot.value, text[slot.start : slot.end]) for slot in analyse(text, "it").slots]
    assert found == [
        ("$NAME", "Anna Neri", "Anna Neri"),
        ("$NUMBER", "305", "tre zero cinque"),
        ("$NUMBER", "8", "8"),
        ("$MONTH", "5", "maggio"),
        ("$HOUR", "7:30", "7.30"),
        ("$NUMBER", "12.50", "12,50"),
    ]


@pytest.mark.parametrize(
    ("text", "language", "tokens"),
    [
        ("Eh, vor... vorrei un'altra, ehm, camera.", "it", "vorrei un' altra , camera ."),
        ("I need a I need a ta- taxi", "en", "i need a taxi"),
        ("r o s s i", "it", "r o s s i"),
        ("3 3 3 4", "it", "$NUMBER $NUMBER $NUMBER $NUMBER"),
        ("drei drei", "de", "drei drei"),
    ],
)
def test_hesitations_go_but_meant_repeats_stay(text, language, tokens):
    assert " ".join(analyse(text, language).tokens) == tokens
