"""Dealing scenarios to speakers, printing them, and comparing what the conditions drew out."""

import json
from collections import Counter
from itertools import combinations
from statistics import mean

import pytest
from lxml import html

from tests.rig.scenarios import add_call, dealt, enrol
from tests.rig.station import edit_toml, wozline
from wozline.corpus.store import Corpus
from wozline.study.assignment import deal_again, deal_to_all, next_scenario
from wozline.study.coverage import count_kinds
from wozline.study.questionnaire import sus_score
from wozline.study.sheets import Sheets, listed_speakers
from wozline.study.wording import expected_different


@pytest.fixture
def corpus(station):
    corpus = Corpus(station.study)
    yield corpus
    corpus.engine.dispose()


def edit_model(corpus, **changes):
    edit_toml(corpus.study.folder / "scenarios.toml", changes)


def upcoming(corpus, speaker):
    with corpus.writing() as session:
        return next_scenario(session, corpus.study, speaker)


def printed(corpus):
    with corpus.reading() as session:
        return Sheets(corpus.study).printed(session, listed_speakers(session), standalone=True)


def test_sheets_stay_balanced_whether_dealt_one_by_one_or_together(corpus):
    edit_model(corpus, conditions=["visual", "written"])
    speakers = enrol(corpus, 24)
    for speaker in speakers[:7]:
        upcoming(corpus, speaker)
    assert (deal_to_all(corpus), deal_to_all(corpus)) == (17, 0)
    for speaker in speakers:
        sheet = dealt(corpus, speaker_id=speaker.id)
        assert len({(each.task, each.subtask) for each in sheet}) == 10
        assert len({each.task for each in sheet[:5]}) == 5
        assert len({each.condition for each in sheet}) == 1
    for condition in ("visual", "written"):
        complaints = Counter(each.subtask for each in dealt(corpus, condition=condition, task="complaint"))
        assert list(complaints.values()) == [4] * 6


def test_a_speaker_goes_on_at_their_first_unfinished_scenario(corpus):
    edit_model(corpus, per_speaker=2)
    speaker, other = enrol(corpus, 2)
    assert upcoming(corpus, speaker) == ("S000001-01", 1)
    first, second = dealt(corpus)

    def after_call(scenario, **columns):
        with corpus.writing() as session:
            add_call(session, scenario, **columns)
        return upcoming(corpus, speaker)

    assert after_call(first, finished=False) == (first.id, 1)
    assert after_call(first, finished=False, outcome="success") == (second.id, 2)
    assert after_call(second, synthetic=True) is None
    assert upcoming(corpus, other) == ("S000002-01", 1)
    with corpus.reading() as session:
        assert count_kinds(session, finished=True) == {(first.task, first.subtask): 1}


def test_a_sheet_stays_true_when_the_task_model_changes(corpus):
    enrol(corpus, 1)
    deal_to_all(corpus)

    def cards():
        return [html.tostring(card) for card in html.fromstring(printed(corpus)).find_class("picture")]

    before = cards()
    edit_model(corpus, seed=5, per_speaker=3, tasks={"cancel": {"colour": "#000000"}})
    deal_to_all(corpus)
    assert len(before) == 10
    assert cards() == before


def test_dealing_again_spares_speakers_who_have_called(corpus):
    enrol(corpus, 2)
    deal_to_all(corpus)
    with corpus.writing() as session:
        add_call(session, dealt(corpus)[0])
    edit_model(corpus, per_speaker=3)
    assert deal_again(corpus) == 1
    assert Counter(each.speaker_id for each in dealt(corpus)) == {"S000001": 10, "S000002": 3}


def test_a_sheet_shows_one_form_only_in_its_speakers_language(corpus):
    edit_model(corpus, reading={"per_speaker": 1})
    enrol(corpus, 1, name="<b>Ada</b> & co", language="en-GB")
    deal_to_all(corpus)
    edit_model(corpus, conditions=["written"])
    enrol(corpus, 1, language="klingon")
    deal_to_all(corpus)
    guide, visual, other_guide, written = html.fromstring(printed(corpus)).find_class("paper")
    assert (guide.get("lang"), other_guide.get("lang")) == ("en", "it")
    assert "<b>Ada</b> & co" in guide.text_content()
    assert [len(page.find_class("picture")) for page in (visual, written)] == [9, 0]
    shown = [each.condition for each in dealt(corpus) if each.text in visual.text_content()]
    assert set(shown) == {"read"}
    assert all(each.text in written.text_content() for each in dealt(corpus, speaker_id="S000002"))


def test_the_command_writes_each_speaker_a_file_that_holds_nobody_elses_link(corpus, tmp_path):
    first, second = enrol(corpus, 2)
    result = wozline("sheets", corpus.study.folder, "--out", tmp_path / "out", "--per-file", 1)
    assert "no way to call from elsewhere" in result.stderr
    sheet = (tmp_path / "out" / f"{second.id}.html").read_text("utf-8")
    assert f"{corpus.study.phone.url}/s/{second.identity.token}" in sheet
    assert first.identity.token not in sheet


def test_the_report_tells_speakers_who_copy_their_scenario_from_those_who_do_not(corpus):
    edit_model(corpus, conditions=["visual", "written"], per_speaker=1)
    enrol(corpus, 10)
    deal_to_all(corpus)
    with corpus.writing() as session:
        for scenario in dealt(corpus):
            own = scenario.condition == "visual"
            add_call(session, scenario, ["Buongiorno, vorrei 3 cose." if own else scenario.text])
            add_call(session, scenario, [scenario.text], synthetic=True)
            add_call(session, scenario, [scenario.text], pilot=True)
    report = json.loads(wozline("wording", corpus.study.folder, "--json").stdout)
    visual, written = report["conditions"]["visual"], report["conditions"]["written"]
    assert (visual["speakers"], visual["words"], visual["variety"], report["sample_words"]) == (5, 15, 3, 15)
    assert visual["word_overlap"]["percent"] == 0
    assert written["word_overlap"] == written["pair_overlap"] == {"percent": 100, "interval": [100, 100]}


def test_variety_is_the_mean_over_all_samples_of_that_size():
    words = "aaaabbbccde"
    exact = mean(len(set(sample)) for sample in combinations(words, 5))
    assert expected_different(Counter(words), 5) == pytest.approx(exact)


def test_the_usability_scale_reverses_its_even_statements():
    assert sus_score({number: 5 if number % 2 else 1 for number in range(1, 11)}) == 100
    assert sus_score(dict(enumerate([5, 4, 2, 1, 2, 3, 2, 4, 5, 2], 1))) == 55
