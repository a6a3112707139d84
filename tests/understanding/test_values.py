from datetime import date

import pytest

from wozline.understanding.concepts import Concepts
from wozline.understanding.values import ValueReader

MONDAY = date(2030, 4, 29)
CONCEPTS = Concepts(numbers=["count"], choices={"room": {"twin": ["due letti"], "double": ["doppi*"]}})


def read(language, name, *pieces):
    text, spans = " , ".join(pieces), []
    for piece in pieces:
        start = text.index(piece, spans[-1][2] if spans else 0)
        spans.append((name, start, start + len(piece)))
    return ValueReader(CONCEPTS, language).read_text(text, spans, MONDAY)


@pytest.mark.parametrize(
    ("language", "name", "text", "value"),
    [
        ("it", "date", "il primo di maggio", "05-01"),
        ("it", "date", "venerdì 8 marzo", "03-08"),
        ("it", "date", "dopodomani", "05-01"),
        ("it", "date", "lunedì", "05-06"),
        ("it", "date", "tra due settimane", "05-13"),
        ("it", "date", "Ferragosto", "08-15"),
        ("it", "date", "il 30 febbraio", None),
        ("it", "date", "la prima settimana di giugno", None),
        ("it", "hour", "otto meno un quarto", "07:45"),
        ("it", "hour", "7 e 30 di sera", "19:30"),
        ("it", "hour", "19,15", "19:15"),
        ("it", "hour", "mezzogiorno e mezza", "12:30"),
        ("it", "hour", "le due di notte", "02:00"),
        ("it", "hour", "le 31", None),
        ("it", "count", "due adulti e un bambino", 3),
        ("it", "count", "un paio di settimane", 14),
        ("it", "count", "duecento dodici", 212),
        ("it", "count", "3 0 5", 305),
        ("it", "count", "12,50 €", 12.5),
        ("it", "room", "una DOPPIA", "double"),
        ("it", "room", "una camera", None),
        ("it", "name", "D'Angelo", "D'Angelo"),
        ("en", "date", "the 22nd of Sep", "09-22"),
        ("en", "date", "the day after tomorrow", "05-01"),
        ("en", "hour", "25 to 7 p.m.", "18:35"),
        ("en", "hour", "7pm", "19:00"),
        ("en", "count", "no children", 0),
        ("es", "date", "pasado mañana", "05-01"),
        ("de", "count", "4 Nächte", 4),
    ],
)
def test_words_give_their_value(language, name, text, value):
    assert read(language, name, text) == [value]


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("dal 3", "al 25 maggio", ["05-03", "05-25"]),
        ("dal 20", "al 15 maggio", ["05-20", "05-15"]),
        ("dal 28", "al 3 gennaio", ["12-28", "01-03"]),
        ("dal 28 maggio", "al 3", ["05-28", "06-03"]),
        ("dal 20 aprile", "al 31", ["04-20", "XX-31"]),
        ("dal 3", "al 10", ["XX-03", "XX-10"]),
    ],
)
def test_day_takes_its_month_from_the_date_beside_it(first, second, days):
    assert read("it", "date", first, second) == days
