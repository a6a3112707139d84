import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wozline.protocol.hypothesis import Transcript, Word
from wozline.translation.learned import load


def heard(text, confidence=1.0):
    return Transcript(text=text, confidence=confidence)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Vorrei una camera grande per 250 notti.", "I would like a big room for 250 nights."),
        ("Vorrei una camera grande per ventotto notti.", "I would like a big room for twenty-eight nights."),
        ("Avete una stanza pulita dal 23 dicembre?", "Do you have a clean room from December 23rd?"),
        (
            "Vorrei una coperta pulita alle undici meno un quarto.",
            "I would like a clean blanket at a quarter to eleven.",
        ),
        (
            "Vorrei una camera piccola per il signor Ugo D'Amico.",
            "I would like a small room for Mr Ugo D'Amico.",
        ),
        ("vorrei una camera piccola per il signor esposito", "I would like a small room for Mr Esposito."),
        ("avete una piscina grande", "Do you have a big pool?"),
        ("Ehm, vorrei una una ca- camera tranquilla.", "I would like a quiet room."),
        (
            "Non voglio una camera grande. Avete una camera piccola?",
            "I do not want a big room. Do you have a small room?",
        ),
    ],
)
def test_new_values_and_spoken_input_give_typed_sentences(translator, source, target):
    assert translator.translate_text(source) == target


def test_unknown_word_passes_through_and_lowers_confidence(translator):
    [known] = translator.translate([heard("Vorrei una camera grande.")])
    [unknown] = translator.translate([heard("Vorrei una mongolfiera grande.")])
    [foreign] = translator.translate([heard("Domani piove forte sulle colline.")])
    assert "mongolfiera" in unknown.text
    assert (known.unknown, unknown.unknown) == ((), ("mongolfiera",))
    assert known.confidence > 0.8 > unknown.confidence > 0.4 > foreign.confidence


def test_unknown_inflection_borrows_from_its_relative_and_is_reported(translator):
    [translation] = translator.translate([heard("Vorrei ombrelli.")])
    assert "umbrella" in translation.text
    assert translation.unknown == ("ombrelli",)


def test_enclitic_is_split_into_known_words(translator):
    assert translator.translate_text("portarmi") == "Bring me."


def test_joint_path_prefers_a_close_second_that_makes_sense(translator):
    odd, sound = "vorrei una camera tranvia", "vorrei una camera tranquilla"
    assert translator.translate([heard(odd, 0.5), heard(sound, 0.45)])[0].text == "I would like a quiet room."
    assert "tranvia" in translator.translate([heard(odd, 0.9), heard(sound, 0.01)])[0].text


@pytest.mark.parametrize(("confidence", "kept"), [(0.9, True), (0.05, False)])
def test_only_a_doubtful_unknown_word_is_left_out(translator, confidence, kept):
    words = (Word(text="zac", confidence=confidence),)
    [translation] = translator.translate(
        [Transcript(text="vorrei zac una camera grande", confidence=0.8, words=words)]
    )
    assert ("zac" in translation.text.lower()) == kept
    assert translation.unknown == ("zac",)


def test_alternatives_are_distinct_and_best_first(folders):
    found = load(folders / "loglinear").translate([heard("Grazie, camera piscina grande ombrello.")], 3)
    assert len({translation.text for translation in found}) == 3
    assert found[0].confidence >= found[1].confidence >= found[2].confidence


def test_empty_input_gives_empty_text(translator):
    assert translator.translate_text("  ") == translator.translate([])[0].text == ""


def test_thousand_word_line_loses_nothing(translator):
    text = translator.translate_text("vorrei una camera grande " * 250)
    assert text.count("room") == 250


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [
                "una",
                "camera",
                "1",
                "due",
                "²",
                "٣",
                "7:30",
                ",",
                ".",
                "?",
                "...",
                "-",
                '"',
                "l'",
                "Rossi",
                "<s>",
                "$NAME",
                "ehm",
            ]
        )
        | st.text(max_size=4)
    )
)
def test_any_text_gives_one_line(translator, tokens):
    [translation] = translator.translate([heard(" ".join(tokens))])
    assert len(translation.text.splitlines()) <= 1
    assert 0 <= translation.confidence <= 1
