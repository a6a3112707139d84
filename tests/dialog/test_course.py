import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dialog.test_machine import HAPPENINGS, SCRIPT, TODAY, speak
from wozline.config.lines import CallSettings
from wozline.dialog.course import Course, Guest, Listed
from wozline.dialog.events import (
    Admit,
    Answered,
    CallerHungUp,
    Close,
    CodeRefused,
    Finish,
    HandOver,
    Identified,
    Identify,
    Play,
    PlayForWizard,
    Pressed,
    PromptFinished,
    Score,
    SpeechEnded,
    Tick,
    WizardHungUp,
    WizardPlayed,
    WizardTook,
)
from wozline.dialog.script import FarewellPrompts, load_script
from wozline.errors import WozlineError
from wozline.operations.starters import STARTERS

GUEST = Guest("123456789")


def consenting(caller, script=SCRIPT, staffed=False):
    course = Course(script, CallSettings(), caller, TODAY, staffed)
    course.handle(Answered(at=0))
    return course, course.handle(Pressed("1", at=1))


def press(course, keys, at=2):
    return [action for key in keys for action in course.handle(Pressed(key, at=at))]


def prompts(actions):
    return [action.prompt for action in actions if isinstance(action, Play)]


def left_alone(course, start):
    """All that the station does until it hangs up."""
    actions = []
    for second in range(start, start + 250):
        actions += course.handle((Tick if second % 3 else PromptFinished)(at=second))
    assert course.closed
    return actions


def said_goodbye(course):
    course.handle(PromptFinished(at=10))
    speak(course, 1, 12, "Una camera.")
    course.handle(PromptFinished(at=13))
    course.handle(PromptFinished(at=14))
    return speak(course, 2, 16, "No, grazie.")


def identified(**standing):
    course, _ = consenting(Listed())
    press(course, "123456789")
    course.handle(Identified(**standing, at=3))
    while not course.admitted:
        course.handle(PromptFinished(at=4))
    return course


def test_a_guest_goes_straight_to_the_request():
    _, actions = consenting(GUEST)
    assert Admit() in actions
    assert prompts(actions) == ["request"]


def test_a_speaker_is_admitted_only_after_their_code_and_their_scenarios_number():
    course, actions = consenting(Listed())
    assert prompts(actions) == ["code"]
    assert press(course, "77*123456789#")[-1] == Identify("123456789")
    assert prompts(course.handle(Identified(position=3, at=3))) == ["right-code"]
    assert course.handle(PromptFinished(at=4)) == [Play("scenario", numbers=(3,))]
    assert not course.admitted
    assert prompts(course.handle(PromptFinished(at=5))) == ["request"]
    assert course.admitted


def test_a_caller_known_by_their_link_keys_nothing():
    course, actions = consenting(Listed(known=True))
    assert (actions[-1], prompts(actions)) == (Identify(None), [])
    assert prompts(course.handle(Identified(all_done=True, at=1))) == ["all-done"]


def test_three_wrong_codes_end_the_call_unrecorded():
    course, _ = consenting(Listed())
    actions = press(course, "12#")
    for _ in range(2):
        actions += press(course, "123456789") + course.handle(CodeRefused(at=3))
    actions += left_alone(course, 4)
    assert prompts(actions) == ["wrong-code", "wrong-code", "no-code"]
    assert Admit() not in actions
    assert actions[-1] == Close("no-code")


def test_a_slow_typist_is_waited_for_and_a_slow_check_is_covered():
    course, _ = consenting(Listed())
    actions = []
    for place, key in enumerate("123456789"):
        actions += course.handle(Tick(at=2 + 5 * place)) + press(course, key, at=2 + 5 * place)
    assert (prompts(actions), actions[-1]) == ([], Identify("123456789"))
    assert course.handle(Tick(at=45)) == [Play("hold")]


def test_only_the_openings_own_keys_are_logged_before_admission():
    course = Course(SCRIPT, CallSettings(), Listed(), TODAY)
    assert [course.may_log(key) for key in "127"] == [True, True, False]
    press(course, "1")
    assert not course.may_log("1")


def test_a_wizard_may_take_the_call_during_the_code_but_not_speak_and_the_console_rings_on():
    course, _ = consenting(Listed(), staffed=True)
    assert course.handle(Tick(at=20)) == []
    assert course.handle(WizardTook("ada", at=21)) == [HandOver("ada", "taken")]
    assert course.handle(WizardPlayed("accept", at=22)) == []
    assert course.handle(WizardHungUp(at=23)) == [Close("no-code")]


def test_a_guest_hears_their_reference_the_questions_and_the_debrief():
    course, _ = consenting(GUEST)
    assert Finish() in said_goodbye(course)
    reference = Play("reference", numbers=(1, 2, 3, 4, 5, 6, 7, 8, 9))
    assert course.handle(PromptFinished(at=20)) == [reference]
    assert course.handle(PromptFinished(at=30)) == [Play("ask-understood")]
    assert press(course, "*", at=31) == [reference]
    assert course.handle(PromptFinished(at=40)) == [Play("ask-understood")]
    assert press(course, "94", at=41) == [Score("understood", 4), Play("ask-satisfied")]
    assert press(course, "5", at=42) == [Score("satisfied", 5), Play("debrief")]
    assert course.handle(CallerHungUp(at=43)) == [Close("dialog")]


@pytest.mark.parametrize(("last_call", "heard"), [(False, []), (True, ["debrief"])])
def test_a_speaker_is_debriefed_after_their_last_scenario_only(last_call, heard):
    course = identified(position=1, last_call=last_call)
    said_goodbye(course)
    assert prompts(left_alone(course, 20)) == ["ask-understood", *heard]


def test_a_call_that_is_dropped_or_given_up_is_not_finished():
    dropped, failed = identified(position=1), identified(position=1)
    assert Finish() not in speak(dropped, 1, 12, "Una camera.") + dropped.handle(CallerHungUp(at=13))
    actions = [action for turn in (1, 2, 3) for action in speak(failed, turn, 9 + turn, "")]
    actions += left_alone(failed, 20)
    assert Finish() not in actions
    assert prompts(actions)[-2:] == ["give-up", "ask-understood"]


def test_the_farewell_frees_the_wizard_and_follows_only_a_closing_prompt():
    polite, curt = identified(position=1), identified(position=1)
    for course, prompt in ((polite, "goodbye"), (curt, "accept")):
        course.handle(WizardTook("ada", at=5))
        speak(course, 1, 8)
        course.handle(WizardPlayed(prompt, at=9))
        course.handle(WizardHungUp(at=9))
    assert polite.handle(PromptFinished(at=12)) == [HandOver(None, "finished"), Play("ask-understood")]
    assert polite.handle(WizardTook("bea", at=13)) == []
    assert curt.handle(PromptFinished(at=12)) == [Close("wizard")]


def test_a_dialog_without_code_or_farewell_ends_at_its_goodbye():
    course, _ = consenting(GUEST, SCRIPT.model_copy(update={"code": None, "farewell": FarewellPrompts()}))
    said_goodbye(course)
    assert course.handle(PromptFinished(at=20)) == [Close("dialog")]


def test_a_missing_digit_is_named():
    with pytest.raises(WozlineError, match='reading out a number plays "number-7"'):
        load_script(STARTERS / "config" / "hotel", ["opening"])


KEYPAD = st.sampled_from([*(lambda at, key=key: Pressed(key, at=at) for key in "135*#"), WizardHungUp])


@settings(max_examples=300)
@given(
    st.sampled_from([GUEST, Listed(), Listed(known=True)]),
    st.lists(st.tuples(HAPPENINGS | KEYPAD, st.sampled_from([0, 0.5, 4, 10])), max_size=50),
    st.booleans(),
)
def test_whatever_happens_nobody_unknown_is_recorded_and_the_call_ends_once(caller, history, code_is_right):
    course, actions = consenting(caller, staffed=True)
    at, checked = 1, 0
    for happening, delay in [*history, (lambda at: SpeechEnded(2, at=at), 0), (Tick, 0)]:
        if sum(isinstance(action, Identify) for action in actions) > checked:
            checked += 1
            actions += course.handle((Identified if code_is_right else CodeRefused)(at=at))
        at += delay
        actions += course.handle(happening(at=at))
    actions += left_alone(course, int(at) + 1)
    assert [type(action) for action in actions].count(Close) == 1
    if caller != GUEST and not code_is_right:
        assert not any(isinstance(action, Admit | PlayForWizard) for action in actions)
