from datetime import UTC, datetime

import pytest

from wozline.corpus.replay import replay
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Speaker
from wozline.dialog.requests.scoring import score
from wozline.protocol import entries

SLOTS = {
    "device": {"concept": "item", "value": "tap"},
    "date": {"concept": "date", "value": "05-03"},
    "new_date": {"concept": "date", "value": "05-10"},
}
WIZARD = entries.PromptStarted(at=2, prompt="changed", text="", seconds=1, digest="", wizard="ada")


def request(status="answered", type="change", number=1, **values):
    values = {"fitting": "tap", "date": "05-03", "new_date": "05-10"} | values
    concepts = {"fitting": "item", "date": "date", "new_date": "date"}
    return entries.Enquired(
        at=1, number=number, status=status, type=type, form="date", values=values, concepts=concepts
    )


@pytest.mark.parametrize(
    ("standings", "verdict"),
    [
        ([request()], "success"),
        ([request("open", date="05-13"), request()], "success"),
        ([request(), request(date="05-13")], "partial"),
        ([request("open")], "partial"),
        ([request(date="05-10", new_date="05-03")], "failure"),
        ([request(type="cancel")], "failure"),
        ([], "failure"),
    ],
)
def test_success_needs_the_task_every_value_in_its_place_and_an_answer(standings, verdict):
    assert score("change", SLOTS, standings).verdict == verdict


@pytest.mark.parametrize(
    ("happenings", "verdict"), [([request()], "success"), ([request("open"), WIZARD], None), ([], None)]
)
def test_a_speakers_call_is_scored_when_it_closes_unless_it_was_not_the_automatons(
    station, happenings, verdict
):
    corpus = Corpus(station.study)
    with corpus.writing() as session:
        session.add(Speaker(id="s"))
        session.flush()
        drawn = {"condition": "visual", "task": "change", "subtask": "date", "text": "", "card": ""}
        session.add(Scenario(id="s-01", speaker_id="s", position=1, slots=SLOTS, **drawn))
    journal = [
        entries.Opened(at=0, started_at=datetime.now(UTC), line="sip", language="it", staffed=False),
        entries.Consented(at=0, wording=""),
        entries.Identified(at=0, speaker="s", scenario="s-01"),
        *happenings,
        entries.Closed(at=3, ending="caller"),
    ]
    files = corpus.files("call")
    files.folder.mkdir(parents=True)
    files.journal.write_text("".join(f"{entry.model_dump_json()}\n" for entry in journal))
    replay(corpus, "call")
    with corpus.reading() as session:
        assert session.get(Call, "call").verdict == verdict
    corpus.engine.dispose()
