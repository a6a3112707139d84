"""The dashboard, the list of calls and the alarms, in Chromium. Only the console runs."""

import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.rig.api import Api
from tests.rig.browser import serious_findings
from tests.rig.journals import Journal, meaning
from tests.rig.scenarios import enrol
from tests.rig.station import Station, until
from wozline.corpus.store import Corpus
from wozline.study.rounds import start_round

INKED = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("dashboard") / "study", quotas={"calls": 8}) as station:
        corpus = Corpus(station.study)
        (speaker,) = enrol(corpus, 1, "=1+1", region="<b>north</b>")
        for name in ("trial", "main"):
            with corpus.writing() as session:
                start_round(session, name, name == "trial", "ada")
            booking = Journal(speaker.id, wizard="anna").says(
                "Vorrei una camera.", meaning=meaning("request")
            )
            booking.plays("which-dates", suggested="which-dates").finishes(satisfied=4).store(corpus)
        Journal().says("Il caffè è freddo.").store(corpus, level=50)
        Journal(synthetic=True).says("Vorrei un taxi.").store(corpus)
        station.start("console")
        yield station.study
        assert "Traceback" not in "".join(station.output), "".join(station.output)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_dashboard_draws_its_figures_and_leads_to_the_calls_behind_them(study, tabs):
    page = tabs.sign_in(study, "admin", "admin")
    page.get_by_role("link", name="Dashboard").click()
    expect(region(page, "Calls")).to_contain_text("2 of 8")
    expect(region(page, "By region")).to_contain_text("<b>north</b>")
    page.get_by_label("Count pilot calls").check()
    expect(region(page, "Calls")).to_contain_text("3 of 8")
    page.get_by_label("Round").select_option("main")
    expect(region(page, "Calls")).to_contain_text("2 of 8")
    region(page, "Calls a day").get_by_role("button", name="Figures").click()
    expect(region(page, "Calls a day").get_by_role("cell")).to_have_text([re.compile(r"\d"), "1", "1"])
    assert not serious_findings(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Completion list").click()
    with download.value.path().open("rb") as file:
        assert load_workbook(file).active["B2"].data_type == "s"

    page.get_by_role("link", name="Coverage").click()
    until(lambda: page.get_by_role("img", name="Chart: Vocabulary growth").evaluate(INKED))
    page.get_by_role("link", name="Usability").click()
    expect(page.get_by_role("row", name="satisfied")).to_contain_text("4.00")
    page.get_by_role("link", name="Quality").click()
    expect(region(page, "Suggestions taken")).to_contain_text("1 of 1")
    page.get_by_role("link", name="too quiet").click()
    expect(page.get_by_role("row").filter(has_text="guest")).to_have_text([re.compile("caffè.*quiet")])
    assert not serious_findings(page)

    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("4 calls, newest first")).to_be_visible()
    page.get_by_role("searchbox").press_sequentially("VORREI camera")
    expect(page.get_by_text("2 calls, newest first")).to_be_visible()
    page.get_by_label("kind").select_option("pilot")
    expect(page.get_by_text("1 call, newest first")).to_be_visible()
    with page.expect_response("**/audio") as played:
        page.get_by_role("button", name="Play the call").click()
    assert played.value.ok
    page.get_by_role("row").last.get_by_role("link").first.click()
    expect(page.get_by_role("group", name="Meaning")).to_contain_text("request")
    expect(page.get_by_role("checkbox", name="is a pilot")).to_be_checked()
    assert not serious_findings(page)
    page.get_by_role("link", name="All calls").click()
    expect(page.get_by_role("searchbox")).to_have_value("VORREI camera")


def test_an_alarm_shows_on_every_page_until_its_cause_is_gone(study, tabs):
    page = tabs.sign_in(study, "anna")
    alarms = [{"name": "disk", "message": "The disk is <b>full</b>.", "since": "2026-05-04T03:00:00Z"}]
    page.route("**/api/alarms", lambda route: route.fulfill(json=alarms))
    page.reload()
    for name in ("Live", "Calls"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(region(page, "Alarms")).to_contain_text("The disk is <b>full</b>. Since")
    alarms.clear()
    expect(region(page, "Alarms")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("calls?since=yesterday", "since"),
        ("calls?until=9999-12-31", "until"),
        ("calls?search=%00", "search"),
        (f"calls?search={'a' * 201}", "200"),
        ("calls?round=mian", "main"),
        ("dashboard/amounts?round=%00", "round"),
        ("dashboard/everything", "amounts"),
    ],
    ids=range(7),
)
def test_a_bad_filter_is_refused_with_its_cause(study, path, cause):
    answer = Api(study, "anna")("GET", f"/api/{path}")
    assert answer.status in (400, 404) and cause in answer.body["error"]
