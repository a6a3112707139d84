"""What hangs on the moment at which things arrive. The test stands in for the client, to set it."""

import json

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.rig.journals import Journal, meaning
from tests.rig.station import Station
from wozline.config.secrets import hub_token
from wozline.protocol import entries, hub
from wozline.protocol.hypothesis import Hypothesis, Transcript, Word

# A headless browser has no loudspeaker to listen to, and no desktop to notify.
WATCH_THE_RING = """() => {
  Object.assign(window, { chimes: 0, notices: [] });
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { window.chimes += 1; start.call(this, at); };
  document.hasFocus = () => false;
  window.Notification = class {
    static permission = "granted";
    constructor(title) { notices.push(Object.assign(this, { title, open: true })); }
    close() { this.open = false; }
  };
}"""


class ScriptedCall(Journal):
    def __init__(self, socket, name):
        self._socket, self._name = socket, name
        super().__init__(wizard="anna")

    def add(self, kind, **fields):
        super().add(kind, **fields)
        logged = hub.Logged(call=self._name, number=len(self.entries) - 1, entry=self.entries[-1])
        self._socket.send(logged.model_dump_json())
        return self

    def command(self, kind, **fields):
        """The next such."""
        while True:
            if (message := json.loads(self._socket.recv(30))).items() >= {"kind": kind, **fields}.items():
                return message

    def hears(self, call_type, *words):
        transcript = Transcript(text=" ".join(word.text for word in words), confidence=0.9, words=words)
        heard = Hypothesis(model="test", transcripts=[transcript], meaning=meaning(call_type))
        self.add(entries.Heard, turn=self.turns, hypothesis=heard)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("scripted") / "study", wizard_language="it") as station:
        station.start("console")
        yield station.study
        assert "Traceback" not in "".join(station.output), "".join(station.output)


@pytest.fixture
def client(study):
    token = {"Authorization": f"Bearer {hub_token(study.data)}"}
    with connect(f"ws://{study.console.authority}{hub.PATH}", additional_headers=token, proxy=None) as socket:
        yield socket


def take(page, call):
    expect(page.get_by_role("heading", name="A call is ringing")).to_be_visible()
    page.keyboard.press("Enter")
    call.command("take")
    call.add(entries.Handled, wizard="anna", reason="taken")
    expect(page.get_by_role("heading", name="Your call")).to_be_visible()


def test_a_call_rings_and_notifies_until_it_is_taken(study, tabs, client):
    page = tabs.sign_in(study, "anna")
    page.evaluate(WATCH_THE_RING)
    page.get_by_role("heading", name="Ready for a call").click()
    expect(page.get_by_text("Click anywhere once")).to_have_count(0)
    call = ScriptedCall(client, "ringing")
    page.wait_for_function("() => chimes > 0")
    assert page.evaluate("notices.map(({ title, open }) => [title, open])") == [["A call is ringing", True]]
    take(page, call)
    assert page.evaluate("notices.map(({ open }) => open)") == [False]


def test_a_late_hypothesis_shows_its_meaning_and_doubts_but_leaves_the_suggestion(study, tabs, client):
    page, call = tabs.sign_in(study, "anna"), ScriptedCall(client, "late")
    take(page, call)
    suggestion = page.get_by_role("button", name="Space")
    likely = page.get_by_role("group", name="Likely next")
    expect(suggestion).to_be_visible()
    call.add(entries.TurnStarted, turn=1, start=call.at)
    expect(suggestion).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.get_by_text("There is no suggestion yet")).to_be_visible()

    call.says()
    expect(suggestion).to_contain_text("Va bene")
    call.hears("cancel", Word(text="Devo", confidence=0.9), Word(text="disdire.", confidence=0.3))
    expect(likely.get_by_role("button").nth(1)).to_contain_text("annullare")
    expect(page.get_by_role("group", name="Meaning")).to_have_text("cancel 90%")
    expect(page.locator("mark")).to_have_text(["disdire."])
    page.keyboard.press("Space")
    assert (
        call.command("play")["prompt"]
        == call.command("acted", action="suggestion-taken")["prompt"]
        == "accept"
    )

    call.plays("anything-else").says("Devo disdire.", meaning=meaning("cancel"))
    expect(suggestion).to_contain_text("annullare")
    page.keyboard.press("c")
    assert call.command("play")["prompt"] == "cancelled"
    assert call.command("acted", action="suggestion-passed")["prompt"] == "what-to-cancel"
