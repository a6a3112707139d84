"""A speaker's page and the wizard's view of their card, in Chromium."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.rig.api import Api
from tests.rig.browser import Tabs, chromium, serious_findings
from tests.rig.scenarios import add_call, dealt, enrol
from tests.rig.station import Station, until
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Answer, Call
from wozline.study.assignment import deal_to_all

PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("pages") / "study", calls={"pickup_seconds": 60}) as station:
        station.start("console")
        station.start("client")
        yield Corpus(station.study)
        assert "Traceback" not in "".join(station.output), "".join(station.output)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tabs(browser):
    tabs = Tabs(browser)
    yield tabs
    tabs.close()


def link(corpus, speaker):
    return f"{corpus.study.phone.url}/s/{speaker.identity.token}"


def test_a_speaker_calls_from_their_page_and_the_wizard_sees_their_card_and_marks_it(corpus, tabs):
    (speaker,) = enrol(corpus, 1, language="en")
    wizard = tabs.sign_in(corpus.study, "admin", "admin")
    page = tabs.open(link(corpus, speaker), viewport=PHONE)
    expect(page.get_by_role("heading", name="Next card: 1 / 10")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert not serious_findings(page)

    page.get_by_role("button", name="Call").click()
    page.get_by_role("button", name="1", exact=True).click()
    expect(page.locator("#next svg")).to_be_in_viewport(ratio=1)
    wizard.locator(".chip").first.click()
    expect(wizard.get_by_text(dealt(corpus, speaker_id=speaker.id)[0].text)).to_be_visible()
    until(lambda: wizard.get_by_alt_text("The caller's card").evaluate("image => image.naturalWidth"))
    wizard.keyboard.press("$")
    expect(wizard.get_by_role("button", name="Success", pressed=True)).to_be_visible()

    page.get_by_role("button", name="Hang up").click()
    expect(page.get_by_role("heading", name="Next card: 2 / 10")).to_be_visible()
    with corpus.reading() as session:
        assert session.scalars(select(Call.outcome).filter_by(speaker_id=speaker.id)).all() == ["success"]

    wizard.get_by_role("link", name="Scenarios").click()
    expect(wizard.get_by_text("dealt, 1 finished")).to_have_count(1)
    assert not serious_findings(wizard)
    wizard.goto(f"{corpus.study.console.url}/api/sheets?speaker={speaker.id}")
    assert len(re.findall(rb"/Type /Page\b", wizard.pdf(prefer_css_page_size=True))) == 2


def test_the_questionnaire_comes_after_the_last_card_once_and_then_the_debrief(corpus, tabs):
    (speaker,) = enrol(corpus, 1, language="en")
    deal_to_all(corpus)
    page = tabs.open(link(corpus, speaker), viewport=PHONE)
    debrief = page.get_by_text("The hotel does not exist")
    expect(debrief.or_(page.get_by_role("radio"))).to_have_count(0)
    with corpus.writing() as session:
        for scenario in dealt(corpus, speaker_id=speaker.id):
            add_call(session, scenario)
    page.reload()
    assert page.request.post(page.url, form={"1": "9"}).status == 400
    for four in page.get_by_role("radio", name="4").all():
        four.check()
    page.get_by_role("button", name="Send my answers").click()
    expect(debrief).to_be_visible()
    page.request.post(page.url, form={str(number): "1" for number in range(1, 11)})
    with corpus.reading() as session:
        assert session.scalars(select(Answer.score).filter_by(speaker_id=speaker.id)).all() == [4] * 10


def test_a_page_opens_only_by_its_token_and_names_nobody(corpus, tabs):
    speaker, other = enrol(corpus, 2, name="Ada Lovelace")
    page = tabs.open(link(corpus, speaker))
    for secret in ("Lovelace", other.id, other.identity.token):
        assert secret not in page.content()
    for guess in (speaker.id, speaker.identity.code, speaker.identity.token[:-1]):
        assert page.request.get(f"{corpus.study.phone.url}/s/{guess}").status == 404
    assert Api(corpus.study, "walter")("GET", "/api/sheets").status == 403
