"""A toy Italian-English corpus, and one model of each engine trained on it."""

import random

import pytest

from wozline.translation.learned import Corpus, load, train
from wozline.translation.text import render

NOUNS = {"camera": "room", "stanza": "room", "piscina": "pool", "terrazza": "terrace", "coperta": "blanket"}
ADJECTIVES = {"grande": "big", "piccola": "small", "tranquilla": "quiet", "pulita": "clean"}
NAMES = ["Rossi", "Anna Bianchi", "Verdi", "Paolo Conti", "Greco"]


def toy_pair(draw):
    noun, adjective = draw.choice(list(NOUNS)), draw.choice(list(ADJECTIVES))
    it, en = f"una {noun} {adjective}", f"a {ADJECTIVES[adjective]} {NOUNS[noun]}"
    number, month, name = str(draw.randint(2, 9)), str(draw.randint(1, 4)), draw.choice(NAMES)
    form, hour = draw.choice(["digits", "words"]), f"{number}:{draw.choice([15, 30])}"
    date = f"{number} {render('$MONTH', month, 'words', 'it')}"
    day = f"{render('$MONTH', month, 'words', 'en')} {render('$ORDINAL', number, 'digits', 'en')}"
    counts = [render("$NUMBER", number, form, language) for language in ("it", "en")]
    hours = [render("$HOUR", hour, "words", language) for language in ("it", "en")]
    tails = [
        ("", ""),
        (f" per {counts[0]} notti", f" for {counts[1]} nights"),
        (f" dal {date}", f" from {day}"),
        (f" alle {hours[0]}", f" at {hours[1]}"),
        (f" per il signor {name}", f" for Mr {name}"),
    ]
    for tail in draw.sample(tails, draw.randint(1, 2)):
        it, en = it + tail[0], en + tail[1]
    return draw.choice(
        [
            (f"Vorrei {it}.", f"I would like {en}."),
            (f"Non voglio {it}.", f"I do not want {en}."),
            (f"Voglio {it}, grazie.", f"I want {en}, thanks."),
            (f"Avete {it}?", f"Do you have {en}?"),
        ]
    )


@pytest.fixture(scope="session")
def toy_pairs():
    draw = random.Random(0)
    return [toy_pair(draw) for _ in range(700)] + [
        ("ombrello", "umbrella"),
        ("portare", "bring"),
        ("mi", "me"),
    ]


@pytest.fixture(scope="session")
def folders(toy_pairs, tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    for engine in ("loglinear", "transducer"):
        train([Corpus(toy_pairs)], root / engine, source="it", target="en", engine=engine)
    return root


@pytest.fixture(scope="session", params=["loglinear", "transducer"])
def translator(folders, request):
    return load(folders / request.param)
