"""A wizard in Chromium, a caller on SIP, and the real recogniser."""

import contextlib
import io
import re
from pathlib import Path

import pytest
import soundfile
from playwright.sync_api import Error, expect

from tests.rig.api import Api
from tests.rig.browser import serious_findings
from tests.rig.speech import one_zero, spoken, words
from tests.rig.station import until
from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.operations import sample

# Synthetic speech, and words that are in it.
BOOKING = (
    g711.encode(read_audio(Path(sample.__file__).with_name("sample_turns") / "1.flac")),
    {"camera", "doppia"},
)
THANKS = spoken("auth-thankyou"), {"grazie"}  # too short for words to be shown meanwhile, so the cheapest
HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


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


def transcript_of(page, sound):
    """The transcript's field, once the hypothesis is in it."""
    transcript = field(page, "Italian transcript")
    for word in sound[1]:
        expect(transcript).to_have_value(re.compile(word, re.IGNORECASE), timeout=90_000)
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
    expect(anna).to_have_title(re.compile("ringing"))
    answer(anna, call)
    anna.evaluate(
        """new MutationObserver(() => {
          window.whileSpeaking ||= document.querySelector(".speaking p")?.textContent;
          window.loudest = Math.max(window.loudest ?? 0, document.querySelector(".meter")?.ariaValueNow ?? 0);
        }).observe(document.body, { attributes: true, childList: true, characterData: true, subtree: true })
        """
    )
    # The caller goes on until their words show, however slow the machine is.
    until(lambda: anna.evaluate("window.whileSpeaking") or call.say(BOOKING[0]), 90)
    assert anna.evaluate("loudest") > 30
    assert "buongiorno" in words(anna.evaluate("whileSpeaking"))
    expect(anna.get_by_role("img", name="Speaking")).to_have_count(0)
    transcript = transcript_of(anna, BOOKING)
    expect(anna.get_by_role("group", name="Meaning").last).to_contain_text(
        re.compile("request.*double.*nights 3")
    )

    press(anna, "Enter")
    retype(anna, "Vorrei una camera.")
    translation = field(anna, "English translation")
    expect(translation).to_have_value(re.compile(r"a room\.$"))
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
    expect(anna.get_by_role("button", name="Space")).to_contain_text("how many people")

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

    played = ["which-dates", "how-many", "how-many", "breakfast", "price", "accept"]
    assert wizards_prompts(call) == played
    assert "Il prezzo è di 95 euro." in [entry.text for entry in call.entries("prompt")]
    actions = {entry.action for entry in call.entries("wizard")}
    assert actions - {"suggestion-passed"} == {
        *("listen", "edit", "flag", "replay", "note", "suggestion-taken", "stop", "hang-up")
    }
    turn = running.stored(call.id)["turns"][-1]
    assert BOOKING[1] <= words(turn["recognised"])
    assert (turn["transcript"], turn["translations"]["en"]) == ("Vorrei una camera.", "I would like a room.")
    assert (turn["mode"], turn["flagged"], turn["note"]) == ("assisted", True, "Spoke softly")

    api = Api(running.study, "anna")
    assert until(
        lambda: api("GET", "/api/dashboard") and api("GET", "/api/dashboard/suggestions").body["taken"]
    )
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
    call.say(THANKS[0])
    transcript = transcript_of(loser, THANKS)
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
    call.say(THANKS[0])
    call.wait_for("heard", seconds=90)
    expect(anna.get_by_role("group", name="Alternatives")).to_contain_text("grazie", ignore_case=True)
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
    assert THANKS[1] <= words(running.stored(call.id)["turns"][0]["transcript"])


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
    call.say(BOOKING[0])
    expect(field(anna, "English translation")).to_have_value(re.compile("double room"), timeout=90_000)

    press(anna, ">")
    anna.keyboard.type("Breakfast is included in the price.")
    italian = field(anna, "Reply in Italian")
    expect(italian).to_have_value(re.compile("colazione.*prezzo"))
    typed = italian.input_value()
    press(anna, "Enter")
    call.wait_for("replied")

    press(anna, "Escape", "<")
    expect(anna.get_by_role("button", name="Speak the reply")).to_have_attribute("aria-pressed", "true")
    anna.wait_for_timeout(3500)
    press(anna, "<")
    expect(field(anna, "Reply in English")).to_have_value(re.compile("conference"), timeout=90_000)
    expect(italian).to_have_value(re.compile("person"))
    assert not serious_findings(anna)
    italian.fill("Lei è sola.")
    press(anna, "Enter")
    second = call.wait_for("replied", 2)
    call.hang_up()

    replies = [turn for turn in running.stored(call.id)["turns"] if turn["track"] == "station"]
    assert [turn["translations"]["it"] for turn in replies] == [typed, "Lei è sola."]
    assert (
        replies[0]["transcript"] == "Breakfast is included in the price."
        and "conference" in replies[1]["transcript"]
    )
    assert call.entries("replied")[0].engine and second.engine is None
    said = one_zero(call.files.span("station", second.start, second.end))
    assert g711.power(g711.decode(said)) > 1e-4 and said[2000:3000] in one_zero(call.heard)


def test_markup_in_a_transcript_stays_text_on_every_page(running, anna, call):
    answer(anna, call)
    call.say(THANKS[0])
    transcript_of(anna, THANKS).fill(HOSTILE)
    field(anna, "English translation").fill(HOSTILE)
    press(anna, "Enter")
    expect(anna.get_by_role("img", name="Validated by anna")).to_have_count(2)
    call.hang_up()
    titles = {"live": "Hotel", "calls/?search=script": "Calls", f"calls/{call.id}": ":", "memory": "emory"}
    for page, title in titles.items():
        anna.goto(f"{running.study.console.url}/#/{page}")
        expect(anna.get_by_role("heading", level=1)).to_contain_text(title)
        expect(anna.get_by_text(HOSTILE).first).to_be_attached()
        assert anna.evaluate("window.ran ?? document.querySelector('main script, main img')") is None
    assert not serious_findings(anna)
    anna.get_by_role("row").filter(has_text=HOSTILE).get_by_role("button", name="Revoke").click()
    expect(anna.get_by_text(HOSTILE)).to_have_count(0)
