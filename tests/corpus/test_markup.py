import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.collection import turn
from wozline.corpus.markup import (
    MarkupError,
    escape,
    markup_text,
    plain_text,
    prefill,
    resolve,
    spell_out,
    spoken_words,
)

TYPED = st.text("ab è'’/\\12.,:-[]$€\" \n", max_size=30) | st.text(max_size=20)


def one_line(text):
    return " ".join(text.split())


def test_published_examples_come_out_exactly():
    assert resolve(
        "mi vuol portare/,// per favore/,// //la comunica/ la colazione in stanza/?// grazie/.//"
    ) == (
        "mi vuol portare, per favore, la colazione in stanza? grazie.",
        "mi vuol portare per favore la comunica la colazione in stanza grazie",
    )
    assert resolve("a che ora parte il bus//\\1/ dell/'/\"/hotel/?//") == (
        "a che ora parte il bus dell'hotel?",
        'a che ora parte il bus\\1 dell"hotel',
    )


def test_literal_slash_can_stand_inside_and_outside_a_pattern():
    assert resolve(r"e\/o /12\/5/dodici cinque/ \\") == ("e/o 12/5 \\", "e/o dodici cinque \\")


@pytest.mark.parametrize(
    ("markup", "column"),
    [("sì/", 3), ("a/,// b/?/", 8), ("a/,/ per favore/,// b/.//", 2), ("a e/o b c/,// d/.//", 4)],
)
def test_broken_markup_is_pointed_at(markup, column):
    with pytest.raises(MarkupError, match=f"column {column}:"):
        resolve(markup)


@pytest.mark.parametrize(
    ("text", "language", "acoustic"),
    [
        ("Camera 312, grazie.", "it", "Camera trecentododici grazie"),
        (
            "Dall'8 al 1° alle 7:30, o alle 19.00?",
            "it",
            "Dall'otto al primo alle sette e mezza o alle diciannove",
        ),
        ("Un po' meno di 1.500 il 12/05", "it", "Un po' meno di millecinquecento il dodici zero cinque"),
        ("Tel. 3331234", "it", "Tel tre tre tre uno due tre quattro"),
        ("It's the 21st.", "en", "It's the twenty-first"),
        ("Zimmer 12.", "de", "Zimmer 12"),
    ],
)
def test_prefilled_text_has_numbers_in_words_for_the_acoustic_form(text, language, acoustic):
    assert resolve(prefill(text, language)) == (text, acoustic)


@settings(max_examples=400)
@given(TYPED)
def test_any_text_survives_escaping_and_prefilling(text):
    assert resolve(escape(text)) == (one_line(text),) * 2
    assert resolve(prefill(text, "it")).translation == one_line(text)
    assert not re.search("[0-9]", resolve(prefill(text, "it")).acoustic)


@settings(max_examples=400)
@given(TYPED)
def test_any_markup_resolves_or_is_refused_at_a_slash(markup):
    slashes = re.sub(r"\\[\\/]", "", markup).count("/")
    try:
        resolve(markup)
    except MarkupError as error:
        assert slashes % 3 and markup[error.column - 1] == "/"
    else:
        assert slashes % 3 == 0


@given(st.lists(st.tuples(TYPED, TYPED, TYPED), max_size=4))
def test_each_side_of_a_pattern_goes_to_its_own_transcript(parts):
    markup = "".join("{}/{}/{}/".format(*map(escape, part)) for part in parts)
    assert resolve(markup) == tuple(
        one_line("".join(part[0] + part[side] for part in parts)) for side in (1, 2)
    )


def test_only_a_reviewed_transcript_is_markup():
    reviewed, heard = turn("sì/,// //eh/ no", en="and/or"), turn("e/o", layer="machine")
    assert [plain_text(one) for one in reviewed.revisions] == ["sì, no", "and/or"]
    assert plain_text(heard.revisions[0]) == resolve(markup_text(heard.revisions[0])).translation == "e/o"


def test_spoken_words_are_spelled_as_in_the_lexicon():
    said = 'Il bus\\2 dell"hotel [cough] $R, un po’ «check-in» pre-'
    assert spoken_words(said) == [
        "il",
        "bus\\2",
        "dell'hotel",
        "[cough]",
        "$r",
        "un",
        "po'",
        "check-in",
        "pre",
    ]


def test_only_numbers_outside_patterns_are_spelled_out():
    markup = "bus//\\2/ /3/tre/ alle 7:30, e\\/o 12/.//"
    assert spell_out(markup, "it") == "bus//\\2/ /3/tre/ alle /7:30,/sette e mezza/ e\\/o /12/dodici//.//"
