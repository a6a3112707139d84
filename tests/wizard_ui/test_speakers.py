"""The speakers' pages, in Chromium."""

from playwright.sync_api import expect

from tests.rig.browser import serious_findings
from tests.rig.speakers import add_call, listed
from wozline.corpus.store import Corpus

NAME = "Zenobia <b>D'Angelo</b>"


def test_an_admin_imports_finds_and_erases_a_speaker(station, tabs):
    station.start("console")
    corpus = Corpus(station.study)
    page = tabs.sign_in(station.study, "ada", "admin")
    page.goto(f"{station.study.console.url}/#/speakers/rounds")
    page.get_by_role("button", name="Start a round").click()
    page.get_by_role("textbox", name="Name").fill("spring")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="spring")).to_contain_text("open")

    page.locator(".tabs").get_by_role("link", name="Speakers").click()
    page.get_by_role("button", name="Import a list").click()
    for rows, answer in ((";7", "row 3 has no name"), ("Anna Neri;28", "2 added")):
        saved = f"Name;Age\n{NAME};34\n{rows}\n".encode()
        page.get_by_label("Spreadsheet").set_input_files(
            {"name": "list.csv", "mimeType": "text/csv", "buffer": saved}
        )
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("dialog")).to_contain_text(answer)
    page.get_by_role("button", name="Done").click()
    zenobia, anna = listed(corpus)
    call = add_call(corpus, "xilofono", speaker=zenobia["id"])
    page.get_by_role("searchbox").fill("ZENÒBIA")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name=NAME).click()
    expect(page.get_by_role("row", name="spring")).to_be_visible()
    assert not serious_findings(page)

    page.get_by_role("button", name="Erase").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("dialog")).to_contain_text("Erased, with 1 call")
    page.get_by_role("button", name="Done").click()
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("row", name="ada erased")).to_contain_text(zenobia["id"])
    assert (listed(corpus), corpus.files(call).folder.exists()) == ([anna], False)
    corpus.engine.dispose()
