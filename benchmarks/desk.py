"""Save-and-next in Chromium, and the requests of the desk's pages, on a corpus of 200,000 turns."""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from sqlalchemy import insert, literal, select

from benchmarks.report import publish, table
from tests.rig.api import Api
from tests.rig.browser import Tabs, chromium
from tests.rig.speech import silence, spoken
from tests.rig.station import Station
from wozline.audio.files import wav_bytes
from wozline.audio.g711 import RATE
from wozline.corpus.markup import prefill
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.review import UNSORTED, QueuedTurn
from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar

TURNS, TURNS_A_CALL, SAVES, REPEATS = 200_000, 10, 60, 10

PROBE = """() => {
  window.probe = [];
  const desk = document.querySelector(".desk-workplace");
  const painted = (name) => requestAnimationFrame(() => setTimeout(() => {
    probe.at(-1)[name] ??= performance.now() - probe.at(-1).pressed;
  }));
  const press = ({ key, timeStamp }) => key === "Enter" && probe.push({ pressed: timeStamp });
  addEventListener("keydown", press, true);
  new MutationObserver(() => painted("saved")).observe(
    document.querySelector(".desk > header [role=status]"),
    { subtree: true, childList: true, characterData: true },
  );
  new MutationObserver((changes) => {
    for (const { attributeName, target } of changes) {
      if (attributeName === "data-turn") painted("text");
      else if (target.dataset.ready === "true") painted("audio");
    }
  }).observe(desk, { subtree: true, attributeFilter: ["data-turn", "data-ready"] });
}"""


def fill(corpus, turns):
    """Every other call is reviewed and translated. All calls share one recording."""
    generator, chance = Generator(load_grammar(STARTER_GRAMMAR), "it", "en"), random.Random(0)
    pairs = [(it, prefill(it, "it"), en) for it, en in (generator.pair() for _ in range(min(turns, 3000)))]
    speech = spoken("conf-onlyperson") * 2
    seconds, track = len(speech) / RATE, corpus.study.data / "track.wav"
    track.write_bytes(wav_bytes((silence(2) + speech) * TURNS_A_CALL + silence(2)))
    calls, rows, texts = [], [], []
    for n in range(turns // TURNS_A_CALL):
        calls.append({"id": (call := f"call-{n:06}"), "started_at": now(), "line": "sip", "language": "it"})
        corpus.files(call).folder.mkdir(parents=True)
        corpus.files(call).track("caller").symlink_to(track)
        for number in range(1, TURNS_A_CALL + 1):
            heard, markup, english = chance.choice(pairs)
            end = number * (seconds + 2)
            place = {
                "id": len(rows) + 1,
                "call_id": call,
                "number": number,
                "start": end - seconds,
                "end": end,
            }
            rows.append(
                place | {"hypothesis": {"model": "m", "transcripts": [{"text": heard, "confidence": 1}]}}
            )
            layers = [("it", "machine", heard, None), ("en", "machine", english, None)]
            layers += [("it", "reviewed", markup, 1), ("en", "reviewed", english, 1)] * (n % 2)
            texts += [
                dict(zip(("language", "layer", "text", "version"), one, strict=True), turn_id=len(rows))
                for one in layers
            ]
    with corpus.writing() as session:
        connection = session.connection()
        connection.execute(insert(Call).values(status="completed", consented_at=0), calls)
        connection.execute(insert(Turn).values(language="it", mode="auto"), rows)
        connection.execute(insert(Revision).values(author="a", created_at=now()), texts)
        new = select(Turn.id, literal(UNSORTED), Turn.call_id, literal(0))
        connection.execute(insert(QueuedTurn).from_select(["turn_id", "job", "call_id", "rank"], new))


def saving(study, saves):
    with chromium() as browser:
        page = Tabs(browser).sign_in(study, "carla", "transcriber")
        page.get_by_role("link", name="Desk").click()
        expect(page.get_by_role("region", name="Labels")).to_be_visible()
        expect(page.locator("[data-ready=true]")).to_be_visible()
        page.evaluate(PROBE)
        for done in range(1, saves + 1):
            page.keyboard.type(" sì")
            page.wait_for_timeout(700)
            page.keyboard.press("Enter")
            while not page.evaluate(f"probe[{done - 1}].audio && probe[{done - 1}].saved"):
                page.wait_for_timeout(200)
        probe = page.evaluate("probe")
    names = {
        "text": "the next text is on the screen",
        "saved": "the save is confirmed",
        "audio": "its waveform is drawn, and plays",
    }
    return [
        [
            f"Enter, until {what}",
            *(f"{np.percentile([one[name] for one in probe], share):.0f}" for share in (50, 95)),
        ]
        for name, what in names.items()
    ]


def requests(study):
    api, rows = Api(study, "root", "admin"), []

    def measure(name, method, path, body=None, times=REPEATS):
        taken = []
        for _ in range(times):
            started = time.perf_counter()
            answer = api(method, f"/api{path}", body)
            taken.append(1000 * (time.perf_counter() - started))
            assert answer.status == 200, answer.body
        rows.append([name, f"{taken[0]:.0f}", f"{np.median(taken):.0f}"])
        return answer.body

    turn = measure("Desk: the next turn", "POST", "/desk/claims", {})["turn"]
    path = f"/desk/{turn['call']}/{turn['number']}"
    measure("Desk: the next turn to translate", "POST", "/desk/claims", {"job": "es"})
    measure("Desk: a turn by its link", "POST", f"{path}/lease")
    measure("Desk: audio", "GET", f"{path}/audio?start=0&end=10")
    measure("Desk: history", "GET", f"{path}/history")
    measure(
        "Desk: both transcripts",
        "POST",
        "/desk/previews",
        {"language": "it", "texts": {"it": turn["texts"]["it"]["text"]}},
    )
    measure("Desk: the study's labels, which the page does not wait for", "GET", "/desk/labels")
    measure("Lexicon: new words, while they are counted", "GET", "/lexicon/new", times=3)
    started = time.monotonic()
    while api("GET", "/api/lexicon/new").body["counted"] < 1:
        pass
    counting = time.monotonic() - started
    measure("Lexicon: new words", "GET", "/lexicon/new")
    measure("Lexicon: examples of a word that is never said", "GET", "/lexicon/examples?word=xilofono")
    measure("Lexicon: reviewed words", "GET", "/lexicon")
    sample = measure("Validation: drawing a sample, which is not a page", "POST", "/samples", {"seed": 1}, 1)
    for name, path in {"report": "", "judging": "/judgements", "second transcription": "/blind"}.items():
        measure(f"Validation: {name}", "GET", f"/samples/{sample}{path}")
    measure("Releases", "GET", "/releases")
    return rows, counting


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="a small corpus, and nothing is published")
    tiny = parser.parse_args().tiny
    turns, saves = (400, 8) if tiny else (TURNS, SAVES)
    with tempfile.TemporaryDirectory() as folder, Station(Path(folder, "study")) as station:
        fill(Corpus(station.study), turns)
        station.start("console")
        pages, counting = requests(station.study)
        saved = saving(station.study, saves)
    section = f"""## The transcription desk

Milliseconds, on SQLite with {turns:,} turns of generated text in calls of {TURNS_A_CALL}, half of
them reviewed. The machine's load average was {os.getloadavg()[0]:.1f}. The target for the next text is 100.

{table([f"{saves} saves in headless Chromium", "median", "95 %"], saved)}

The requests behind the pages, from a console that has just started. The target is 300.

{table(["request", "first", "median"], pages)}

Counting all words for the lexicon page took another {counting:.0f} s, once, while the page showed
what it had so far."""
    print(section) if tiny else publish("desk", section)


if __name__ == "__main__":
    main()
