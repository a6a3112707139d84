from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wozline.config.lines import CallSettings
from wozline.dialog.events import (
    Admitted,
    Answered,
    CallerHungUp,
    Close,
    Enter,
    HandOver,
    NotRecognised,
    Play,
    PlayForWizard,
    Pressed,
    PromptFinished,
    Recognised,
    SpeechEnded,
    SpeechStarted,
    Stop,
    TakeConsent,
    Tick,
    WizardHungUp,
    WizardLeft,
    WizardPlayed,
    WizardStopped,
    WizardTook,
)
from wozline.dialog.machine import Dialog
from wozline.dialog.script import load_script
from wozline.operations.starters import STARTERS

SCRIPT = load_script(STARTERS / "config" / "hotel", None)
TODAY = date(2027, 1, 4)


def answered(staffed=False, **limits):
    dialog = Dialog(SCRIPT, CallSettings(**limits), TODAY, staffed)
    dialog.handle(Answered(at=0))
    return dialog


def consent(dialog):
    return dialog.handle(Pressed("1", at=1)) + dialog.handle(Admitted(at=1))


@pytest.fixture
def dialog():
    """Listening for the request, since 2 s."""
    dialog = answered()
    consent(dialog)
    dialog.handle(PromptFinished(at=2))
    return dialog


def speak(dialog, turn, at, text=None, confidence=0.9):
    dialog.handle(SpeechStarted(at=at - 1))
    actions = dialog.handle(SpeechEnded(turn, at=at))
    return actions if text is None else dialog.handle(Recognised(turn, text, confidence, at=at))


def test_pressing_one_during_the_opening_gives_consent_and_leads_to_the_request():
    assert consent(answered()) == [
        TakeConsent("opening"),
        Enter("request"),
        Play("request"),
    ]


def test_a_caller_who_never_consents_is_asked_twice_more_and_let_go():
    dialog = answered()
    replies = []
    for start in (10, 30, 50):
        dialog.handle(PromptFinished(at=start))
        replies.append(dialog.handle(Tick(at=start + 7))[-1])
    assert replies == [Play("consent-again"), Play("consent-again"), Play("declined")]
    assert dialog.handle(PromptFinished(at=60)) == [Close("dialog")]
    assert not dialog.consented


def test_a_request_is_accepted_and_no_thanks_closes_the_call(dialog):
    assert speak(dialog, 1, 5, "Vorrei una camera.") == [Enter("accept"), Play("accept", answers=1)]
    assert dialog.handle(PromptFinished(at=7)) == [Enter("anything-else"), Play("anything-else")]
    dialog.handle(PromptFinished(at=8))
    assert speak(dialog, 2, 10, "No, grazie mille!") == [Enter("goodbye"), Play("goodbye", answers=2)]
    assert dialog.handle(SpeechStarted(at=11)) == []
    assert dialog.handle(PromptFinished(at=14)) == [Close("dialog")]


@pytest.mark.parametrize(
    ("text", "state"),
    [("No, vorrei anche un taxi.", None), ("Sì, grazie.", "go-on"), ("È tutto", "goodbye")],
)
def test_only_a_turn_made_of_closing_phrases_closes(text, state):
    assert SCRIPT.states["anything-else"].after_phrases(text) == state


@pytest.mark.parametrize(("text", "confidence"), [("", 0), ("boh", 0.1)])
def test_an_unclear_turn_is_asked_for_again_until_the_retries_are_spent(dialog, text, confidence):
    replies = []
    for turn in (1, 2, 3):
        replies.append(speak(dialog, turn, 5 * turn, text, confidence)[-1].prompt)
        dialog.handle(PromptFinished(at=5 * turn + 2))
    assert replies == ["rephrase", "rephrase", "give-up"]


def test_a_silent_caller_is_prompted_again(dialog):
    assert dialog.handle(Tick(at=8.9)) == []
    assert dialog.handle(Tick(at=9)) == [Play("did-not-hear")]


def test_speech_stops_a_prompt_and_skips_to_where_the_dialog_listens(dialog):
    speak(dialog, 1, 5, "Una camera.")
    assert dialog.handle(SpeechStarted(at=5.5)) == [Stop(), Enter("anything-else")]


def test_a_turn_that_is_too_long_is_interrupted_even_if_the_caller_talks_on(dialog):
    dialog.handle(SpeechStarted(at=3))
    assert dialog.handle(SpeechEnded(1, too_long=True, at=63)) == [Play("too-long", answers=1)]
    assert dialog.handle(SpeechStarted(at=63.1)) == []


def test_a_caller_who_goes_on_is_answered_after_the_last_turn_only(dialog):
    speak(dialog, 1, 5)
    dialog.handle(SpeechStarted(at=5.2))
    assert dialog.handle(Recognised(1, "Vorrei", 0.9, at=5.5)) == []
    dialog.handle(SpeechEnded(2, at=8))
    assert dialog.handle(Recognised(2, "una camera", 0.9, at=8))[-1] == Play("accept", answers=2)


def test_a_slow_server_is_covered_for_and_then_not_waited_for(dialog):
    speak(dialog, 1, 5)
    assert dialog.handle(Tick(at=8)) == [Play("hold")]
    dialog.handle(PromptFinished(at=9))
    assert dialog.handle(Tick(at=13))[-1] == Play("accept", answers=1)


def test_a_dead_server_is_not_waited_for_at_all(dialog):
    speak(dialog, 1, 5)
    assert dialog.handle(NotRecognised(1, at=5))[-1] == Play("accept", answers=1)


def test_the_time_limit_takes_the_call_from_anyone_and_says_so(dialog):
    dialog.handle(WizardTook("ada", at=3))
    assert dialog.handle(Tick(at=900)) == [HandOver(None, "time-limit"), Enter("time-up"), Play("time-up")]
    assert dialog.handle(PromptFinished(at=905)) == [Close("time-limit")]


def test_a_call_that_nobody_takes_stops_ringing():
    dialog = answered(staffed=True)
    consent(dialog)
    assert dialog.handle(Tick(at=7)) == [HandOver(None, "unclaimed")]


def test_the_first_wizard_keeps_the_call(dialog):
    assert dialog.handle(WizardTook("ada", at=3)) == [HandOver("ada", "taken")]
    assert dialog.handle(WizardTook("bea", at=3)) == []


def test_a_wizard_is_waited_for_with_a_holding_prompt_but_not_for_ever(dialog):
    dialog.handle(WizardTook("ada", at=3))
    assert speak(dialog, 1, 5, "Una camera.") == []
    assert dialog.handle(Tick(at=8)) == [Play("hold")]
    dialog.handle(PromptFinished(at=9))
    assert dialog.handle(Tick(at=50)) == [HandOver(None, "idle")]
    assert dialog.handle(Tick(at=50.02))[-1] == Play("accept", answers=1)


def test_the_automaton_goes_on_from_the_wizards_last_prompt(dialog):
    dialog.handle(WizardTook("ada", at=3))
    speak(dialog, 1, 5)
    assert dialog.handle(WizardPlayed("anything-else", at=6)) == [
        Enter("anything-else"),
        PlayForWizard(answers=1),
    ]
    dialog.handle(PromptFinished(at=7))
    dialog.handle(WizardLeft("handed-back", at=7))
    assert speak(dialog, 2, 9, "No.")[-1] == Play("goodbye", answers=2)


def test_a_wizards_hang_up_lets_the_prompt_finish(dialog):
    dialog.handle(WizardTook("ada", at=3))
    dialog.handle(WizardPlayed("goodbye", at=4))
    assert dialog.handle(WizardHungUp(at=4.1)) == []
    assert dialog.handle(PromptFinished(at=8)) == [Close("wizard")]


def test_a_wizard_cannot_talk_over_the_request_for_consent():
    dialog = answered()
    dialog.handle(WizardTook("ada", at=1))
    assert dialog.handle(WizardPlayed("accept", at=2)) == dialog.handle(WizardStopped(at=2)) == []


HAPPENINGS = st.sampled_from(
    [
        Tick,
        PromptFinished,
        SpeechStarted,
        WizardStopped,
        *(lambda at, key=key: Pressed(key, at=at) for key in "1127"),
        *(lambda at, long=long: SpeechEnded(1, long, at=at) for long in (False, True)),
        *(lambda at, text=text: Recognised(1, text, 0.9, at=at) for text in ("", "no", "un taxi")),
        *(
            lambda at, prompt=prompt: WizardPlayed(prompt, at=at)
            for prompt in ("opening", "goodbye", "hold", None)
        ),
        lambda at: NotRecognised(1, at=at),
        lambda at: WizardTook("ada", at=at),
        lambda at: WizardLeft("disconnected", at=at),
    ]
)


def after(history):
    dialog, at = answered(staffed=True), 0
    for happening, delay in history:
        at += delay
        actions = dialog.handle(happening(at=at)) + dialog.handle(Admitted(at=at))
        assert dialog.consented or not any(isinstance(action, PlayForWizard) for action in actions)
    return dialog, at


HISTORIES = st.lists(st.tuples(HAPPENINGS, st.sampled_from([0, 0.5, 4, 10])), max_size=40)


@settings(max_examples=300)
@given(HISTORIES)
def test_whatever_has_happened_a_call_left_to_itself_ends_soon(history):
    dialog, at = after(history)
    dialog.handle(SpeechEnded(2, at=at))
    for second in range(150):
        dialog.handle((Tick if second % 3 else PromptFinished)(at=at + second))
    assert dialog.closed


@given(HISTORIES)
def test_a_hang_up_closes_the_call_in_every_state_and_nothing_follows(history):
    dialog, at = after(history)
    expected = [] if dialog.closed else [Close("caller")]
    assert dialog.handle(CallerHungUp(at=at)) == expected
    assert dialog.handle(Tick(at=at + 1000)) == []
