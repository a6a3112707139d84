import random
from collections import Counter

import pytest

from tests.dialog.talking import Talk
from tests.dialog.test_machine import SCRIPT
from tests.rig.station import edit_toml
from wozline.dialog.events import NotRecognised, Resumed, WizardLeft, WizardPlayed, WizardTook
from wozline.dialog.script import load_script

ROOM = "Vorrei [room_type=single una singola] dal [date=05-03 tre maggio] per [nights=2 due notti]."
BOOKED = "una camera singola dal giorno 3 maggio per 2 notti"
MOVE = "Sposti [room_type=single la singola] dal [date=05-03 tre maggio] al [date=05-08 otto]."
UNRELATED = "Siete l'unica persona in questa conferenza."


@pytest.fixture
def talk():
    return Talk()


def test_a_clear_request_is_answered_at_once_and_thats_all_closes(talk):
    assert talk.say(ROOM, "request") == f"Ho prenotato {BOOKED}. Desidera altro?"
    talk.say("Per me può essere tutto.", "done")
    assert talk.dialog.closed and talk.dialog.concluded


def test_a_doubtful_request_and_any_cancellation_are_confirmed_first(talk):
    assert talk.say(ROOM, "request", 0.6) == f"Desidera prenotare {BOOKED}. È corretto?"
    assert talk.say("Sì, esatto.", "yes").startswith("Ho prenotato")
    assert talk.say(ROOM, "cancel") == f"Desidera annullare {BOOKED}. È corretto?"
    assert talk.press("1").startswith("Ho annullato")


def test_what_is_missing_is_asked_for_and_a_bare_number_answers_the_question(talk):
    assert talk.say("Vorrei [room_type=double una doppia].", "request") == "Per quali date?"
    assert talk.say("Per [date=01-05 domani].") == "Per quante notti?"
    talk.say("Tre.", "other")
    assert talk.values == {"room_type": "double", "date": "01-05", "nights": 3}


@pytest.mark.parametrize("confidence", [0.6, 0.95], ids=["at the confirmation", "after the answer"])
@pytest.mark.parametrize(
    "correction",
    ["No, il [date=XX-10 dieci].", "No, il dieci.", "Non il [date=XX-03 tre], il [date=XX-10 dieci]."],
)
def test_a_correction_changes_one_value_and_keeps_the_month(talk, confidence, correction):
    talk.say(ROOM, "request", confidence)
    assert talk.say(correction, "no") == f"Desidera prenotare {BOOKED.replace('3', '10')}. È corretto?"
    talk.say("Sì.", "yes")
    assert [(one.number, one.status) for one in talk.standings[-1:]] == [(1, "answered")]


@pytest.mark.parametrize(
    ("words", "label", "values"),
    [
        (MOVE, "change", {"date": "05-03", "new_date": "05-08"}),
        (
            "Il [service=taxi taxi] alle [hour=09:00 nove] invece delle [hour=08:00 otto].",
            "change",
            {"hour": "08:00", "new_hour": "09:00"},
        ),
        ("Una singola dal [date=12-30 30 dicembre] al [date=01-02 2 gennaio].", "request", {"nights": 3}),
        ("Un tavolo alle [hour=08:30 otto e mezza].", "request", {"service": "table", "hour": "20:30"}),
        ("Mi porta delle [item= gruccie]?", "request", {"goods": "hanger"}),
        ("Mi porta [item= un phon]?", "request", {"goods": "un phon"}),
        ("Una singola per il [date=XX-02 due].", "request", {"date": "02-02"}),
    ],
)
def test_values_go_to_the_slots_that_the_caller_means(talk, words, label, values):
    talk.say(words, label)
    assert talk.values.items() >= values.items()


def test_a_correction_of_a_change_is_taken_for_the_new_value_once(talk):
    talk.say(MOVE, "change")
    talk.say("No, [date=XX-10 dieci].", "no")
    assert (talk.values["date"], talk.values["new_date"]) == ("05-03", "05-10")
    assert talk.say("No, [date=XX-12 dodici].", "no") == "Per quale giorno aveva prenotato?"


def test_twins_that_are_in_doubt_are_each_keyed_once(talk):
    talk.say(MOVE, "change")
    assert "tastiera" in talk.say("No, [date=05-08 otto maggio].", "no")
    talk.press("0805")
    assert "dal giorno 8 maggio al giorno 3 maggio. È corretto?" in talk.press("0305")


def test_a_third_refusal_gets_a_menu_and_starting_over_keeps_what_was_given(talk):
    talk.say(ROOM, "request", 0.6)
    talk.say("No.", "no")
    talk.say("No, no.", "no")
    assert "Per la data prema 3. Per il numero di notti prema 4. Per ricominciare prema 5." in talk.say(
        "No!", "no"
    )
    talk.press("53")
    assert talk.press("3").startswith(f"Desidera annullare {BOOKED}. È corretto? Per sì prema uno")


def test_a_bare_no_is_asked_about_and_another_call_type_is_followed(talk):
    talk.say(ROOM, "request", 0.6)
    assert talk.say("No.", "no") == "Che cosa devo correggere?"
    assert talk.say("La voglio annullare.", "cancel") == f"Desidera annullare {BOOKED}. È corretto?"


def test_no_with_a_new_request_is_neither_a_correction_nor_the_end(talk):
    talk.say(ROOM, "request")
    assert talk.say("No, vorrei anche un [service=taxi taxi].", "request") == "Per quale giorno?"
    assert talk.standings[-1].number == 2


def test_an_objection_to_the_answer_does_not_end_the_call(talk):
    talk.say(ROOM, "request")
    assert talk.say("No, è sbagliato.", "no") == "Che cosa devo correggere?"


def test_a_question_and_an_answer_are_repeated_on_request(talk):
    asked = talk.say(ROOM, "request", 0.6)
    assert talk.say("Può ripetere?", "repeat") == asked
    answer = talk.say("Sì.", "yes")
    assert talk.say("Può ripetere?", "repeat") == answer


def test_the_keypad_is_offered_after_two_failures_for_every_kind_of_question(talk):
    assert "prema" not in talk.say("Mah.", "other")
    assert "Per un reclamo prema 4." in talk.wait()
    assert "Per un servizio prema 2." in talk.press("2")
    assert talk.press("2") == "Quale servizio?"
    assert "Per un taxi prema 1." in talk.say("Mah.", "other")
    talk.press("1")
    assert "due cifre per il giorno" in talk.wait()
    assert "due cifre per il giorno" in talk.press("3102")
    assert talk.press("9*2802") == "A che ora?"
    assert talk.press("745") == ""
    assert talk.wait() == "Ho prenotato un taxi per il giorno 28 febbraio alle 7 e 45. Desidera altro?"


def test_a_value_that_is_misheard_twice_goes_to_the_keypad(talk):
    talk.say("Fa freddo nella [room=114 114].", "complaint")
    talk.say("No, la [room=240 240].", "no")
    assert "tastiera" in talk.say("No, la [room=204 204].", "no")
    assert "nella camera 214 fa freddo" in talk.press("214")


def test_a_sentence_cut_by_a_pause_is_read_whole_whichever_part_is_recognised_first(talk):
    talk.speak()
    talk.speak()
    assert talk.recognise(2, "dal [date=05-03 tre maggio] per [nights=2 due notti]", "inform") == ""
    assert BOOKED in talk.recognise(1, "Vorrei una singola", "request")


def test_unrelated_turns_are_all_taken_and_silence_then_closes_politely(talk):
    for _ in range(12):
        talk.say(UNRELATED, "other")
    assert talk.prompts.count("rephrase") == 2
    talk.wait()
    assert talk.prompts[-2:] == ["anything-else", "goodbye"] and talk.dialog.concluded


def test_a_goodbye_that_was_misheard_is_taken_the_second_time(talk):
    talk.say(ROOM, "request")
    assert talk.say("Sono apposto a rivedersi.", "change", 0.4) == "Che cosa desidera modificare?"
    talk.say("No, grazie.", "no")
    assert talk.dialog.closed


def test_a_guess_of_no_or_done_without_such_a_word_does_not_hang_up(talk):
    talk.say(ROOM, "request")
    talk.say("Il messaggio è terminato.", "done")
    talk.say("Nessun messaggio.", "no")
    assert not talk.dialog.closed


@pytest.mark.parametrize("trouble", ["late", "away", "no model"])
def test_without_a_meaning_the_dialog_goes_on_plainly(talk, trouble):
    talk.say("Vorrei una singola.", "request")
    talk.speak()
    if trouble == "late":
        said = talk.wait(8)
    else:
        said = talk.tell(NotRecognised, 2) if trouble == "away" else talk.recognise(2, "Domani.", None)
    assert said == "Va bene, ho preso nota. Desidera altro?"
    assert talk.standings[-1].status == "dropped"


def test_one_setting_chooses_the_plain_dialog(station):
    edit_toml(station.folder / "dialog.toml", {"plain": True})
    talk = Talk(load_script(station.folder, None))
    assert talk.say(ROOM, "request") == "Va bene, ho preso nota. Desidera altro?"
    assert talk.standings == []


def test_the_automaton_goes_on_with_what_the_caller_told_the_wizard(talk):
    talk.tell(WizardTook, "ada")
    talk.speak()
    talk.tell(WizardPlayed, "which-dates")
    assert talk.recognise(1, "Vorrei una singola.", "request") == ""
    talk.say("Dal [date=05-03 tre maggio].")
    talk.tell(WizardPlayed, "how-many-nights")
    talk.tell(WizardLeft, "handed-back")
    assert BOOKED in talk.say("Due.", "other")


def test_a_request_that_a_wizard_finished_is_not_taken_up_again(talk):
    talk.say("Vorrei una singola.", "request")
    talk.tell(WizardTook, "ada")
    talk.tell(WizardPlayed, "which-name")
    talk.tell(WizardLeft, "disconnected")
    assert talk.say("Bianchi.", "other").startswith("Va bene")
    talk.say("No, grazie.", "no")
    assert talk.dialog.closed


def test_after_a_hold_the_question_is_asked_again(talk):
    asked = talk.say("Vorrei una singola.", "request")
    talk.at += 60
    assert talk.tell(Resumed) == asked


TURNS = [
    (ROOM, "request"), (ROOM, "cancel"), (MOVE, "change"), ("Vorrei un tavolo.", "request"),
    ("È un disastro.", "complaint"), ("Il conto è di [price=90 90 euro].", "complaint"),
    ("Quando è il check-out?", "information"), ("Mi porta [item= un phon]?", "request"),
    ("Sì.", "yes"), ("No.", "no"), ("No, è sbagliato.", "no"), ("Come?", "repeat"), ("Sette.", "inform"),
    ("No, il [date=XX-31 31].", "no"), ("No, il [date=02-29 29 febbraio].", "no"), ("[date= mai]", "inform"),
    ("No, [nights=5 cinque notti].", "no"), ("No, [nights=900 900 notti].", "no"), ("No, una doppia.", "no"),
    ("Alle [hour=23:59 23 e 59].", "inform"), ("[room=12 12] [count=2 due]", "inform"), (UNRELATED, "other"),
    ("", "other"), ("Domani.", None),
]  # fmt: skip
WIZARDS_PROMPTS = (
    "which-dates", "what-time", "which-thing", "new-hour", "more-details", "rephrase", "hold", "which-name",
    "anything-else", None,
)  # fmt: skip


def test_whatever_callers_and_wizards_do_no_request_loops_and_the_call_ends():
    chance, limit = random.Random(0), SCRIPT.requests.forms.most_questions
    longest = 0
    for _ in range(300):
        # Few kinds of step in one call, since a loop needs a caller who keeps doing the same.
        steps = chance.sample([*TURNS, "keys", "keys", "silence", "wizard"], chance.randint(1, 5))
        talk = Talk()
        for step in [chance.choice(TURNS[:8]), *chance.choices(steps, k=40)]:
            if step == "keys":
                talk.press(chance.choices("1122340#*", k=chance.randint(1, 4)))
            elif step == "silence":
                talk.wait()
            elif step == "wizard":
                talk.tell(WizardTook, "ada")
                talk.say(*chance.choice(TURNS))
                talk.tell(WizardPlayed, chance.choice(WIZARDS_PROMPTS))
                talk.tell(WizardLeft, "handed-back")
            else:
                talk.say(*step, chance.choice([0.5, 0.95]))
        asked = Counter(one.number for one in talk.standings if one.question)
        longest = max([longest, *asked.values()])
        for _ in range(8):
            talk.wait()
        assert talk.dialog.closed
    assert longest == limit
