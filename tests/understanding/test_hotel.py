import tomllib
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wozline.protocol.hypothesis import Transcript
from wozline.understanding.first_use import STARTER_STUDY, study_model
from wozline.understanding.material import Material
from wozline.understanding.understander import load

MONDAY = date(2030, 4, 1)


@pytest.fixture(scope="module")
def hotel():
    return load(study_model(STARTER_STUDY, "it"))


def values(meaning):
    return [(concept.name, concept.value) for concept in meaning.concepts if not concept.replaced]


@pytest.mark.parametrize(
    ("text", "label", "concepts"),
    [
        (
            "Vorrei una doppia dal tre al dieci maggio.",
            "request",
            [("room_type", "double"), ("date", "05-03"), ("date", "05-10")],
        ),
        (
            "Mi chiamate un taxi domani alle otto di sera?",
            "request",
            [("service", "taxi"), ("date", "04-02"), ("hour", "20:00")],
        ),
        (
            "Fatemi arrivare 3 spazzolini nella stanza 312.",
            "request",
            [("count", 3), ("item", "toothbrush"), ("room", 312)],
        ),
        ("Per andare al Duomo come faccio?", "information", [("place", "cathedral")]),
        ("Il tavolo per 5 persone non ci occorre più.", "cancel", [("service", "table"), ("people", 5)]),
        ("Alla 118 il frigorifero è guasto.", "complaint", [("room", 118), ("item", "fridge")]),
        (
            "La navetta la preferirei alle 15 anziché alle 14.30.",
            "change",
            [("service", "shuttle"), ("hour", "15:00")],
        ),
        ("Sono Gianluca Petrelli.", "inform", [("name", "Gianluca Petrelli")]),
        ("no, il dieci", "no", [("date", "XX-10")]),
        ("No, non il 3, il 10 maggio.", "no", [("date", "05-10")]),
        ("Tre.", "inform", [("number", 3)]),
        ("Sì, giusto.", "yes", []),
        ("Come, può ripetere?", "repeat", []),
        ("No, grazie, è tutto.", "done", []),
        ("Le balene respirano con i polmoni.", "other", []),
        ("", "other", []),
    ],
)
def test_turn_is_understood(hotel, text, label, concepts):
    meaning = hotel.understand_text(text, MONDAY)
    assert (meaning.answer or meaning.type, values(meaning)) == (label, concepts)


def test_unknown_words_give_less_confidence_than_known_ones(hotel):
    assert hotel.understand_text("asdf qwer").confidence < 0.8 < hotel.understand_text("Disdico.").confidence


def test_rest_of_the_n_best_list_outvotes_a_misheard_first(hotel):
    texts = ["Vorrei annusare la prenotazione", "Vorrei annullare la prenotazione", "Vorrei disdire tutto"]
    heard = [Transcript(text=text, confidence=0.5) for text in texts]
    assert hotel.understand(heard[:1]).type != "cancel"
    assert hotel.understand(heard).type == "cancel"


def test_every_choice_of_the_scenarios_is_a_value_that_its_words_give():
    reader = Material(STARTER_STUDY, "it").value_reader
    slots = tomllib.loads((STARTER_STUDY / "scenarios.toml").read_text("utf-8"))["slots"]
    for name, slot in slots.items():
        for key, choice in slot.get("choices", {}).items():
            span = slot.get("concept", name), 0, len(choice["text"])
            assert reader.read_text(choice["text"], [span], MONDAY) == [key]


PIECES = "il|dal|alle|e|31|0|febbraio|99999999999999999999|7.30|1e9|²|٣|notti|tra|giorni|camera|,|?|'|€|\0"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=5)).map(" ".join))
def test_concepts_of_any_text_lie_in_it_in_order(hotel, text):
    meaning, reached = hotel.understand_text(text), 0
    assert 0 <= meaning.confidence <= 1
    for concept in meaning.concepts:
        assert reached <= concept.start < concept.end
        assert text[concept.start : concept.end] == concept.text
        reached = concept.end


def test_trains_study_understands_english():
    trains = load(study_model(STARTER_STUDY.with_name("trains"), "en"))
    meaning = trains.understand_text("How much is a return from Leeds to Durham on the 9th of May?")
    assert meaning.type == "round_trip"
    assert values(meaning) == [("origin", "Leeds"), ("destination", "Durham"), ("date", "05-09")]
