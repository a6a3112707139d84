"""A wizard in Chromium, a caller on SIP, and the real recogniser."""

import contextlib
import io

import pytest
import soundfile
from playwright.sync_api import Error, expect

from tests.rig.api import Api
from tests.rig.browser import serious_findings
from tests.rig.speech import CONFERENCE, PASSWORD, one_zero, spoken, words
from tests.rig.station import until
from wozline.audio import g711


@pytest.fixture
def anna(tabs, running):
    return tabs.sign_in(running.study, "anna")


@pytest.fixture
def call(running, anna):
    """It is ringing."""
    call = running.dial()
    expect(anna.get_by_role("heading", name="A call is ringing")).to_be_visible()
    yield call
    call.hang_up()


def has_call(page):
    expect(page.get_by_role("heading", name="Your call")).to_be_visible()


def answer(page, call):
    page.keyboard.press("Enter")
    has_call(page)
    call.consent()


def field(page, name):
    return page.get_by_role("textbox", name=name).last


def say(page, call, sound=CONFERENCE):
    """Returns the transcript's field, once the hypothesis is in it."""
    turn = len(call.entries("turn-ended")) + 1
    call.say(spoken(sound[0]))
    call.wait_for("turn-ended", turn)
    expect(page.get_by_role("textbox", name="Italian transcript")).to_have_count(turn)
    transcript = field(page, "Italian transcript")
    until(lambda: sound[1] <= words(transcript.input_value()), 90)
    return transcript


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def retype(page, text):
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def wizards_prompts(call):
    return [entry.prompt for entry in call.entries("prompt") if entry.wizard]


def handovers(call):
    return [(entry.wizard, entry.reason) for entry in call.entries("handled")]


def test_a_whole_call_by_keyboard_alone(running, anna, call):
    assert "ringing" in anna.title()
    answer(anna, call)
    call.say(spoken("auth-thankyou") * 3, wait=False)
    until(lambda: float(anna.get_by_role("meter").get_attribute("aria-valuenow")) > 30)
    call.wait_for("turn-ended")
    transcript = say(anna, call)

    press(anna, "Enter")
    retype(anna, "Vorrei una camera.")
    translation = field(anna, "English translation")
    until(lambda: words(translation.input_value()) & {"room", "camera"})
    assert wizards_prompts(call) == [], "typing played a prompt"
    press(anna, "Tab")
    retype(anna, "I would like a room.")
    press(anna, "Enter")
    expect(anna.get_by_role("img", name="Validated by anna")).to_have_count(2)
    expect(transcript).to_have_value("Vorrei una camera.")
    press(anna, "!", ",", ";")
    anna.keyboard.type("Spoke softly")
    press(anna, "Enter", "a")
    until(lambda: wizards_prompts(call) == ["which-dates"])
    expect(anna.get_by_role("group", name="Likely next")).to_contain_text("What kind of room")

    press(anna, "Space", ".", "/")
    anna.keyboard.type("breakf")
    press(anna, "Enter")
    expect(anna.get_by_role("log")).to_contain_text("Breakfast")
    press(anna, "Escape", "i")
    expect(field(anna, "price")).to_be_focused()
    anna.keyboard.type("95")
    press(anna, "Enter")
    expect(anna.get_by_role("dialog")).to_have_count(0)
    press(anna, "2", "Shift+Backspace")
    assert call.hung_up.wait(30)

    played = ["which-dates", "which-room-type", "which-room-type", "breakfast", "price", "accept"]
    assert wizards_prompts(call) == played
    assert "Il prezzo è di 95 euro." in [entry.text for entry in call.entries("prompt")]
    actions = {entry.action for entry in call.entries("wizard")}
    assert actions == {"listen", "edit", "flag", "replay", "note", "stop", "hang-up"}
    turn = running.stored(call.id)["turns"][-1]
    assert CONFERENCE[1] <= words(turn["recognised"])
    assert (turn["transcript"], turn["translations"]["en"]) == ("Vorrei una camera.", "I would like a room.")
    assert (turn["mode"], turn["flagged"], turn["note"]) == ("assisted", True, "Spoke softly")

    api = Api(running.study, "anna")
    asked = {"text": "vorrei una camera", "source": "it", "target": "en"}
    assert api("POST", "/api/translations", asked).body[0]["text"] == "I would like a room."
    audio = api("GET", f"/api/calls/{call.id}/turns/{turn['number']}/audio").body
    assert soundfile.info(io.BytesIO(audio)).subtype == "PCM_16"
    samples = soundfile.read(io.BytesIO(audio), dtype="int16")[0]
    assert len(samples) > g711.RATE and g711.encode(samples) in one_zero(call.track("caller"))
    whole = api("GET", f"/api/calls/{call.id}/audio").body
    assert api("GET", f"/api/calls/{call.id}/audio", Range="bytes=33-70000").body == whole[33:70001]


def test_two_wizards_race_for_a_call_pass_it_and_save_over_each_other(running, tabs, anna, call):
    pages = {"anna": anna, "bruno": tabs.sign_in(running.study, "bruno")}
    expect(pages["bruno"].get_by_role("button", name="Take call")).to_be_visible()
    # Both click at the same instant, before either can have heard of the other.
    instant = anna.evaluate("Date.now() + 1000")
    for page in pages.values():
        button = page.get_by_role("button", name="Take call")
        button.evaluate("(button, at) => void setTimeout(() => button.click(), at - Date.now())", instant)
    first = call.wait_for("handled").wizard
    winner, (second, loser) = pages.pop(first), pages.popitem()
    has_call(winner)
    expect(loser.get_by_role("heading", name=first)).to_be_visible()
    call.consent()
    transcript = say(loser, call, PASSWORD)
    press(loser, "q")
    expect(loser.get_by_text(f"{first} has this call")).to_be_visible()
    with Api(running.study, second).socket() as websocket:
        websocket.send(f'{{"kind": "play", "call": "{call.id}", "prompt": "yes", "wizard": "{first}"}}')

    for page, text in ((loser, "Il mio testo"), (winner, "Il suo testo")):
        press(page, "Enter")
        retype(page, text)
    press(winner, "Enter")
    expect(loser.get_by_role("alert")).to_contain_text(f"{first} saved another text: Il suo testo")
    press(loser, "Enter")
    expect(loser.get_by_text("has changed this text")).to_be_visible()
    expect(transcript).to_have_value("Il mio testo")
    loser.get_by_role("button", name="Keep mine").click()
    expect(field(winner, "Italian transcript")).to_have_value("Il mio testo")

    press(winner, "@")
    expect(winner.get_by_role("button", name=second, exact=True)).to_be_focused()
    press(winner, "Enter")
    has_call(loser)
    press(loser, "Escape", "-")
    expect(winner.get_by_role("heading", name="Automaton")).to_be_visible()
    press(winner, "+")
    has_call(winner)
    assert wizards_prompts(call) == []
    assert handovers(call) == [
        (first, "taken"),
        (second, "transferred"),
        (None, "handed-back"),
        (first, "taken"),
    ]


def test_typing_survives_a_late_hypothesis_a_reload_and_a_killed_tab(running, anna, call):
    answer(anna, call)
    anna.evaluate(
        """new MutationObserver((_, observer) => {
          const area = document.querySelector("textarea[name=it]");
          if (!area) return;
          observer.disconnect();
          window.heardBeforeTyping = area.value;
          area.focus();
          document.execCommand("insertText", false, "Non salvato");
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    call.say(spoken(CONFERENCE[0]))
    call.wait_for("heard", seconds=90)
    expect(anna.get_by_role("group", name="Alternatives")).to_contain_text("conferenza")
    assert anna.evaluate("heardBeforeTyping") == ""
    expect(field(anna, "Italian transcript")).to_have_value("Non salvato")

    anna.reload()
    has_call(anna)
    expect(field(anna, "Italian transcript")).to_have_value("Non salvato")
    expect(anna.get_by_role("group", name="Likely next").get_by_role("button").first).to_be_visible()
    press(anna, "4")
    until(lambda: wizards_prompts(call) == ["go-on"])

    with contextlib.suppress(Error):
        anna.goto("chrome://crash", timeout=2000)
    until(lambda: handovers(call)[-1] == (None, "disconnected"))

    reopened = anna.context.new_page()
    reopened.goto(running.study.console.url)
    reopened.get_by_role("button", name="Automaton").click()
    expect(field(reopened, "Italian transcript")).to_have_value("Non salvato")
    press(reopened, "+")
    has_call(reopened)
    call.hang_up()
    expect(reopened.get_by_text("The caller hung up")).to_be_visible()
    press(reopened, "Enter", "ArrowDown", "Enter", "Enter")
    expect(reopened.get_by_role("img", name="Validated by anna")).to_be_visible()
    assert CONFERENCE[1] <= words(running.stored(call.id)["turns"][0]["transcript"])


def test_the_automaton_takes_over_from_a_frozen_tab_while_another_is_idle(running, anna, call):
    anna.context.new_page().goto(running.study.console.url)
    answer(anna, call)
    debugger = anna.context.new_cdp_session(anna)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    assert call.wait_for("handled", 2).reason == "disconnected"
    debugger.send("Debugger.resume")


def test_interpreting_in_both_directions(running, anna, call):
    answer(anna, call)
    say(anna, call)
    until(lambda: {"person", "conference"} <= words(field(anna, "English translation").input_value()))

    press(anna, ">")
    anna.keyboard.type("The hotel is big.")
    italian = field(anna, "Reply in Italian")
    until(lambda: "grande" in italian.input_value())
    typed = italian.input_value()
    press(anna, "Enter")
    call.wait_for("replied")

    press(anna, "Escape", "<")
    expect(anna.get_by_role("button", name="Speak the reply")).to_have_attribute("aria-pressed", "true")
    anna.wait_for_timeout(3500)
    press(anna, "<")
    until(lambda: "conference" in field(anna, "Reply in English").input_value(), 90)
    until(lambda: "conferenza" in italian.input_value())
    assert not serious_findings(anna)
    italian.fill("Lei è sola.")
    press(anna, "Enter")
    second = call.wait_for("replied", 2)
    call.hang_up()

    replies = [turn for turn in running.stored(call.id)["turns"] if turn["track"] == "station"]
    assert [turn["translations"]["it"] for turn in replies] == [typed, "Lei è sola."]
    assert replies[0]["transcript"] == "The hotel is big." and "conference" in replies[1]["transcript"]
    assert call.entries("replied")[0].engine and second.engine is None
    said = one_zero(call.files.span("station", second.start, second.end))
    assert g711.power(g711.decode(said)) > 1e-4 and said[2000:3000] in one_zero(call.heard)


def test_markup_in_a_transcript_stays_text_on_every_page(running, anna, call):
    hostile = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
    answer(anna, call)
    say(anna, call, PASSWORD).fill(hostile)
    field(anna, "English translation").fill(hostile)
    press(anna, "Enter")
    expect(anna.get_by_role("img", name="Validated by anna")).to_have_count(2)
    call.hang_up()
    for page in ("live", "calls", f"calls/{call.id}", "memory"):
        anna.goto(f"{running.study.console.url}/#/{page}")
        anna.reload()
        expect(anna.get_by_text(hostile).first).to_be_attached()
        assert anna.evaluate("window.ran ?? document.querySelector('main script, main img')") is None
        assert not serious_findings(anna)
    anna.get_by_role("row").filter(has_text=hostile).get_by_role("button", name="Revoke").click()
    expect(anna.get_by_text(hostile)).to_have_count(0)
