"""The transcription desk, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.rig.api import Api
from tests.rig.browser import serious_findings
from tests.rig.reviewing import heard, meaning_of, recorded_call, review, stored_span, stored_texts
from tests.rig.speakers import files_holding
from tests.rig.station import Station, until
from wozline.audio.g711 import SILENCE
from wozline.corpus.labels import checked_labels
from wozline.corpus.store import Corpus
from wozline.protocol.hypothesis import Hypothesis, Transcript, Word
from wozline.study.erasure import erase

ROOM = "Vorrei una camera doppia per 3 notti. Ha il balcone?"


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("desk") / "study") as station:
        corpus = Corpus(station.study)
        station.start("console")
        yield corpus
        corpus.engine.dispose()
        assert "Traceback" not in "".join(station.output), "".join(station.output)


@pytest.fixture
def corpus(console, tabs):
    yield console
    erase(console, "test", calls=[folder.name for folder in console.study.data.glob("calls/*")])


class Desk:
    def __init__(self, tabs, corpus, name="carla"):
        self.page = page = tabs.sign_in(corpus.study, name, "transcriber")
        page.get_by_role("link", name="Desk").click()
        self.field = page.get_by_role("textbox", name="Transcript", exact=True)
        self.press, self.type = page.keyboard.press, page.keyboard.type

    def shows(self, call, number):
        expect(self.page.locator(f'[data-turn="{call}/{number}"] [data-ready=true]')).to_be_visible()
        expect(self.field).to_be_editable()

    def select(self, words, collapse=False):
        start = self.field.input_value().index(words)
        self.field.evaluate(
            "(field, range) => field.setSelectionRange(...range)",
            [start, start + (not collapse) * len(words)],
        )

    def at(self, share):
        box = self.page.locator(".waveform-stage").bounding_box()
        return box["x"] + share * box["width"], box["y"] + 40

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def audio(self, script):
        return self.page.locator(".waveform-stage audio").evaluate(f"(audio) => {script}")


def test_a_transcriber_writes_the_papers_example_and_goes_on_with_one_key(corpus, tabs):
    call = recorded_call(
        corpus, heard(ROOM, en="I would like a double room. Has it a balcony?"), "e/o <b>sì</b>"
    )
    desk = Desk(tabs, corpus)
    page, dual = desk.page, desk.page.locator(".dual dd")
    desk.shows(call, 1)
    expect(desk.field).to_be_focused()
    expect(desk.field).to_have_value("Vorrei una camera doppia per /3/tre/ notti/.// Ha il balcone/?//")
    expect(page.get_by_role("table", name="English by sentence").get_by_role("row")).to_have_count(2)
    expect(page.locator(".markup-unknown")).to_contain_text("balcone")
    assert not serious_findings(page)

    desk.press("Alt+s")
    desk.press("Alt+l")
    desk.press("Alt+p")
    until(lambda: desk.audio("!audio.paused && audio.playbackRate === 0.75"))
    desk.drag(desk.at(0.3), desk.at(0.35))
    times = [desk.audio("audio.currentTime")]
    until(lambda: times.append(desk.audio("audio.currentTime")) or times[-1] < times[-2] - 0.05)
    desk.press("Escape")
    until(lambda: desk.audio("audio.paused"))

    desk.field.fill("mi vuol /portare")
    desk.press("Enter")
    expect(page.locator(".markup-fault")).to_contain_text("Column 9")
    expect(page.locator(".notice")).to_contain_text("column 9")
    desk.field.fill("")
    desk.type("mi vuol portare, per favore, la comunica la colazione in stanza? grazie.")
    desk.select("la comunica")
    desk.press("Alt+1")
    markup = "mi vuol portare/,// per favore/,// //la comunica/ la colazione in stanza/?// grazie/.//"
    expect(desk.field).to_have_value(markup)
    expect(dual).to_have_text(
        [
            "mi vuol portare, per favore, la colazione in stanza? grazie.",
            "mi vuol portare per favore la comunica la colazione in stanza grazie",
        ]
    )
    expect(page.get_by_role("region", name="Translation into English")).to_contain_text("stale")
    page.reload()
    expect(desk.field).to_have_value(markup)
    desk.shows(call, 1)
    desk.press("Enter")

    desk.shows(call, 2)
    expect(page.get_by_text("1 turn saved")).to_be_visible()
    assert stored_texts(corpus, call, 1)["it"] == ("reviewed", markup)
    assert stored_texts(corpus, call, 1)["en"][0] == "machine"
    expect(dual.first).to_have_text("e/o <b>sì</b>")
    desk.field.fill("")
    for words, key in (("bus", 5), (" ro", 4), (" 12", 7)):
        desk.type(words)
        desk.press(f"Alt+{key}")
        desk.press("End")
    expect(desk.field).to_have_value("bus//\\2/ $r $o /12/dodici/")
    desk.press("Enter")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    page.get_by_role("button", name="Back to the last turn").click()
    desk.shows(call, 2)
    desk.press("Alt+h")
    page.get_by_role("listitem").filter(has_text="it · machine").get_by_role("button", name="Restore").click()
    expect(dual.first).to_have_text("e/o <b>sì</b>")


def test_turns_are_dragged_split_merged_and_added_and_each_is_undone(corpus, tabs):
    call = recorded_call(corpus, "uno due", "tre")
    spans = start, end = stored_span(corpus, call, 1)
    desk = Desk(tabs, corpus)
    desk.shows(call, 1)
    box = desk.page.locator('[part~="turn"] [part~="region-handle-right"]').bounding_box()
    desk.drag((box["x"] + 5, box["y"] + 30), (box["x"] - 100, box["y"] + 30))
    undo = desk.page.get_by_title("Undo the")
    undo.click()
    expect(undo).to_have_count(0)
    assert stored_span(corpus, call, 1) == spans

    desk.shows(call, 1)
    desk.field.fill("//ehm/ uno due")
    desk.select("due", collapse=True)
    desk.press("Escape")
    desk.page.mouse.click(*desk.at(0.5))
    desk.press("Alt+x")
    expect(desk.page.get_by_text("The second half is turn 3")).to_be_visible()
    expect(desk.field).to_have_value("//ehm/ uno")
    (_, middle), second = stored_span(corpus, call, 1), stored_span(corpus, call, 3)
    assert start < middle < end and second == (middle, end)
    desk.shows(call, 1)
    desk.press("Alt+m")
    expect(desk.field).to_have_value("//ehm/ uno due")
    desk.shows(call, 1)
    desk.press("Alt+z")
    expect(desk.field).to_have_value("//ehm/ uno")
    assert (stored_span(corpus, call, 3), stored_texts(corpus, call, 3)["it"]) == (second, ("machine", "due"))

    desk.shows(call, 1)
    desk.drag(desk.at(0.02), desk.at(0.1))
    desk.press("Alt+a")
    desk.shows(call, 4)
    assert 0 < stored_span(corpus, call, 4)[0] < stored_span(corpus, call, 4)[1] < start


def test_two_people_get_different_turns_and_a_stale_save_shows_both_texts(corpus, tabs):
    call = recorded_call(corpus, "uno", "due", "tre")
    carla = Desk(tabs, corpus)
    carla.shows(call, 1)
    expect(carla.page.get_by_role("button", name="Transcribe 3")).to_be_visible()
    dino = Desk(tabs, corpus, "dino")
    expect(dino.field).not_to_have_value("uno")
    dino.page.get_by_role("list", name="The dialog").get_by_role("button", name="uno").click()
    expect(dino.page.get_by_text("carla is working on this turn")).to_be_visible()
    dino.field.fill("uno di dino")
    dino.press("Enter")
    expect(dino.page.get_by_text("1 turn saved")).to_be_visible()

    carla.field.fill("uno di carla")
    carla.press("Enter")
    expect(carla.page.locator(".desk-versions p")).to_have_text(["uno di carla", "uno di dino"])
    assert stored_texts(corpus, call, 1)["it"] == ("reviewed", "uno di dino")
    assert not serious_findings(carla.page)
    carla.page.get_by_role("button", name="Go on with mine").click()
    carla.page.route(
        "**/texts", lambda route: route.fulfill(status=503, json={"error": "It is away."}), times=1
    )
    carla.field.press("Enter")
    expect(carla.page.get_by_text("It is away.")).to_be_visible()
    carla.field.press("Enter")
    expect(carla.page.get_by_text("1 turn saved")).to_be_visible()
    assert stored_texts(corpus, call, 1)["it"] == ("reviewed", "uno di carla")


def test_a_turn_is_translated_labelled_and_redacted(corpus, tabs):
    said = "Sono Zanzotto, vorrei una doppia per tre notti"
    call = recorded_call(corpus, heard(said, meaning=meaning_of(said, "cancel", room_type="doppia")))
    review(corpus, call, 1, f"Salve {said}")
    desk = Desk(tabs, corpus)
    page = desk.page
    page.get_by_role("button", name="Translate into English").click()
    expect(page.get_by_role("textbox", name="English")).to_be_focused()
    desk.shows(call, 1)
    desk.press("Enter")
    expect(page.get_by_text("Write the translation first")).to_be_visible()
    desk.type("I am Zanzotto")
    desk.press("Enter")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    page.get_by_role("button", name="Label 1").click()
    labels = page.get_by_role("region", name="Labels")
    labels.get_by_label("Call type").select_option("request")
    for word in ("tre", "notti", "nights"):
        labels.get_by_role("button", name=word, exact=True).click()
    expect(labels.get_by_label("Value of nights")).to_have_value("3")
    assert not serious_findings(page)
    desk.press("Enter")
    expect(page.get_by_text("2 turns saved")).to_be_visible()
    (checked,) = checked_labels(corpus, ("train", "dev", "test"))
    assert checked.labelled.intent == "request"
    assert [tag for tag in checked.labelled.tags if tag != "O"] == ["B-room_type", "B-nights", "I-nights"]

    page.get_by_role("button", name="Back to the last turn").click()
    desk.shows(call, 1)
    desk.select("Zanzotto")
    desk.drag(desk.at(0.35), desk.at(0.5))
    desk.press("Alt+r")
    page.get_by_role("button", name="Redact for good").click()
    expect(page.get_by_role("dialog")).to_contain_text("Redacted, in 1 turn")
    expect(desk.field).to_have_value("Salve Sono [redacted], vorrei una doppia per tre notti")
    assert not files_holding(corpus.study.data, "Zanzotto")
    assert SILENCE * 4000 in corpus.files(call).span("caller", *stored_span(corpus, call, 1))
    assert "Zanzotto" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_bad_requests_are_refused_with_their_cause_and_change_nothing(corpus):
    call = recorded_call(corpus, "uno")
    api, span = Api(corpus.study, "carla", "transcriber"), stored_span(corpus, call, 1)
    it, nan = {"it": {"text": "uno", "seen": 0}}, float("nan")
    requests = [
        ("texts", {"texts": {"it": {"text": "a" * 10_001, "seen": 0}}}, "at most 10000"),
        ("texts", {"texts": it | {"de": it["it"]}}, "study's languages"),
        ("texts", {"texts": it, "span": [0, 1]}, "boundaries have changed"),
        ("move", {"start": nan, "end": 3}, "start"),
        ("undo", {"steps": [{"number": 1, "before": [nan, 3, None], "after": [*span, None]}]}, "before"),
        (
            "undo",
            {"steps": [{"number": 1, "before": [1, 999, None], "after": [*span, None]}]},
            "lies between",
        ),
        ("meanings", {"text": "uno"}, "server is away"),
    ]
    for action, body, cause in requests:
        answer = api("POST", f"/api/desk/{call}/1/{action}", {"span": span} | body)
        assert cause in answer.body["error"], (action, answer.body)
    assert api("POST", f"/api/desk/{call}/1/values", {"text": "uno", "spans": [["date", 9, 2]]}).body == [
        None
    ]
    assert (stored_span(corpus, call, 1), stored_texts(corpus, call, 1)) == (span, {"it": ("machine", "uno")})


def test_a_phonetician_reviews_new_words_and_adds_a_variant(corpus, tabs):
    review(corpus, recorded_call(corpus, "x"), 1, "bus bus /bancomat/bancoma/")
    page = tabs.sign_in(corpus.study, "fay", "transcriber")
    page.get_by_role("link", name="Lexicon").click()
    page.get_by_role("button", name="Examples of bus").click()
    expect(page.get_by_role("link", name="bus bus bancoma")).to_be_visible()
    phonemes = page.get_by_label("Phonemes of bus")
    phonemes.fill("b u ch")
    phonemes.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('"ch" is not a phoneme')
    assert not serious_findings(page)
    phonemes.fill("b u s")
    phonemes.press("Enter")
    expect(phonemes).to_have_count(0)
    expect(page.get_by_label("Phonemes of bancoma")).to_be_focused()
    page.get_by_label("Non-word").check()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("No new words")).to_be_visible()

    page.get_by_role("link", name="Reviewed").click()
    expect(page.get_by_role("form", name="bancoma").get_by_label("Non-word")).to_be_checked()
    page.get_by_role("button", name="Add a variant of bus").click()
    page.get_by_role("dialog").get_by_label("Phonemes").fill("b a s")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Phonemes of bus\\2")).to_have_value("b a s")
    page.get_by_role("button", name="Remove bancoma").click()
    expect(page.get_by_role("form")).to_have_count(2)


def test_a_sample_is_transcribed_blind_and_judged_and_the_corpus_released(corpus, tabs):
    call = recorded_call(corpus, "x")
    review(corpus, call, 1, "Pronto/.// Una camera singola/.//", en="Hello. A double room.")
    page = tabs.sign_in(corpus.study, "root", "admin")
    page.get_by_role("link", name="Validation").click()
    page.get_by_role("button", name="Draw a sample").click()
    page.get_by_role("button", name="Draw", exact=True).click()
    expect(page.get_by_role("row", name="English")).to_contain_text("0 of 2")

    page.get_by_role("link", name="Transcribe again").click()
    expect(page.locator("[data-ready=true]")).to_be_visible()
    assert "singola" not in page.content()
    page.keyboard.type("pronto, la camera singola\n")
    expect(page.get_by_text("Nothing is left for you")).to_be_visible()

    page.get_by_role("link", name="Judge").click()
    expect(page.locator(".validation-pair dd")).to_have_text(["Pronto.", "Hello."])
    page.keyboard.press("Enter")
    expect(page.locator(".validation-pair dd").last).to_have_text("A double room.")
    page.keyboard.press("4")
    expect(page.get_by_role("button", name="Save these errors")).to_be_visible()
    assert not serious_findings(page)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="See the report").click()
    expect(page.get_by_role("row", name="English").get_by_role("cell")).to_have_text(
        ["English", "2 of 2", "0", "0", "0", "1", "0.0 %", "50.0 %", "not valid"]
    )
    expect(page.get_by_role("region", name="Agreement")).to_contain_text("75.0 % of 4 words")

    page.get_by_role("link", name="Automatic checks").click()
    page.get_by_role("button", name="Run the checks").click()
    expect(page.get_by_role("row", name="no translation into es")).to_contain_text(call)

    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Make a release").click()
    page.get_by_label("Name").fill("1.0")
    page.get_by_label("tmx").check()
    page.get_by_role("button", name="Check and freeze").click()
    expect(page.get_by_role("region", name="Release 1.0")).to_contain_text("wozline verify")
    assert not serious_findings(page)
    assert "A double room." in (corpus.study.data / "releases/1.0/tmx/it-en.tmx").read_text()


def test_recognised_words_stand_over_their_sound_and_play_from_there(corpus, tabs):
    said = ["Sei", "il", "<b>solo</b>", "e", "il", "primo."]
    timed = [Word(text=text, confidence=1, start=n / 2, end=n / 2 + 0.4) for n, text in enumerate(said)]
    transcript = Transcript(text=" ".join(said), confidence=1, words=timed)
    call = recorded_call(corpus, Hypothesis(model="test", transcripts=[transcript]))
    desk = Desk(tabs, corpus)
    desk.shows(call, 1)
    labels = desk.page.locator('[part~="word"]')
    expect(labels).to_have_text(said)
    playhead = desk.page.get_by_role("timer", name="Playhead")

    def hold_still():
        desk.shows(call, 1)
        desk.audio("{ audio.pause(); audio.play = async () => {}; }")

    until(lambda: desk.audio("!audio.paused"))
    hold_still()
    desk.page.get_by_title(said[2]).click()
    expect(playhead).to_have_text("0:03.00")
    desk.press("Alt+i")
    expect(desk.page.get_by_text("turn 1, 0:03.00 to")).to_be_visible()
    hold_still()
    desk.field.fill("Sei il solo e il secondo")
    desk.select("secondo", collapse=True)
    desk.press("Alt+j")
    expect(playhead).to_have_text("0:04.00")
