import pytest
from hypothesis import given, strategies

from wozline.translation.matching import adapt, pattern, wording

IT_EN = ("it", "en")


@pytest.mark.parametrize(
    ("source", "target", "text", "expected"),
    [
        ("Vorrei un taxi.", "A cab, please.", "ehm, vorrei un TAXI", "A cab, please."),
        ("A nome Rossi.", "Under Rossi.", "a nome rossi", "Under Rossi."),
        ("A nome Rossi.", "Under Mrs Rossi.", "A nome De Luca.", "Under Mrs De Luca."),
        (
            "Sono Rossi, camera 12.",
            "Rossi here, room 12.",
            "Sono Neri, camera trecento.",
            "Neri here, room 300.",
        ),
        ("Arrivo il 5 maggio.", "I arrive on May 5th.", "Arrivo l'11 giugno.", "I arrive on June 11th."),
        ("Arrivo il 5 maggio.", "I arrive on May 5th.", "Arrivo il primo luglio.", "I arrive on July 1st."),
        (
            "Dal 3 al 9 maggio.",
            "Till 9 May, from the 3rd.",
            "Dal 2 al 4 marzo.",
            "Till 4 March, from the 2nd.",
        ),
        ("Dal 3 maggio al 9 maggio.", "May 3 to May 9.", "Dal 30 giugno al 2 luglio.", "June 30 to July 2."),
        ("Parto lunedì.", "I leave on Monday.", "Parto sabato.", "I leave on Saturday."),
        ("Per tre notti.", "Three nights.", "Per 4 notti.", "Four nights."),
        ("Sveglia alle 7.", "Wake me at 7.", "Sveglia alle sei e mezza.", "Wake me at 6:30."),
        ("Sveglia alle 7.", "Wake me at seven o'clock.", "Sveglia alle 9.", "Wake me at nine o'clock."),
        ("Cena alle 19.", "Dinner at 7 pm.", "Cena alle 21:30.", "Dinner at 9:30 pm."),
        ("Cena alle 19.", "Dinner at 7pm.", "Cena alle 20.", "Dinner at 8pm."),
    ],
)
def test_translation_takes_the_new_values(source, target, text, expected):
    assert wording(source, "it") == wording(text, "it") or pattern(source, "it") == pattern(text, "it")
    assert adapt(source, target, text, IT_EN) == (expected, True)


@pytest.mark.parametrize(
    ("source", "target", "text"),
    [
        ("Per 2 persone.", "For a couple.", "Per 5 persone."),
        ("Vengo da Roma.", "I come from Rome.", "Vengo da Torino."),
        ("Dal 3 maggio al 9 maggio.", "May 3 to 9.", "Dal 30 giugno al 2 luglio."),
        ("Cena alle 19.", "Dinner at 7 pm.", "Cena alle 9."),
        ("Sveglia alle 7.", "Wake me at 7 am.", "Sveglia alle 19."),
    ],
)
def test_translation_that_cannot_take_the_new_values_is_not_used(source, target, text):
    assert adapt(source, target, text, IT_EN) is None


def test_a_question_is_not_sure_to_translate_as_its_statement():
    assert not adapt("È incluso.", "It is included.", "È incluso?", IT_EN).sure


def test_two_equal_numbers_may_have_changed_places():
    assert not adapt("2 camere per 2 notti", "2 nights in 2 rooms", "3 camere per 5 notti", IT_EN).sure


@pytest.mark.parametrize(
    ("old", "new"), [(("5", "Dal 5"), ("8", "Dall'8")), (("8", "Dall'8"), ("5", "Dal 5"))]
)
def test_elision_follows_the_new_value(old, new):
    adapted = adapt(f"From May {old[0]}", f"{old[1]} maggio", f"From May {new[0]}", ("en", "it"))
    assert adapted.text == f"{new[1]} maggio"


@pytest.mark.parametrize("other", ["Non costa 50 €.", "Costa 50 $."])
def test_other_words_make_another_pattern(other):
    assert pattern("Costa 50 €.", "it") != pattern(other, "it")


VALUES = strategies.sampled_from(
    ["0", "7", "007", "19", "7:30", "24:00", "3,50", "primo", "1°", "9" * 30, "tre"]
)


@given(
    VALUES,
    VALUES,
    strategies.sampled_from(["at 7", "at 7 pm", "the seventh", "seven o'clock", "7:30", "1st"]),
)
def test_any_value_gives_a_text_or_nothing(old, new, target):
    adapted = adapt(f"alle {old}", target, f"alle {new}", IT_EN)
    assert adapted is None or adapted.text.strip()
