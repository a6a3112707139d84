"""Signing in, the team's page and the prompt studio, in Chromium."""

import hashlib

from playwright.sync_api import expect

from tests.rig.browser import serious_findings
from tests.rig.speech import PASSWORD, SOUNDS
from wozline.prompts.catalogue import load_catalogue


def test_an_admin_invites_a_transcriber_who_chooses_a_password(running, tabs):
    admin = tabs.sign_in(running.study, "admin", "admin")
    assert not serious_findings(admin)
    admin.get_by_role("link", name="Team").click()
    admin.get_by_role("button", name="Add account").click()
    admin.get_by_role("textbox", name="Name").fill("carla")
    admin.get_by_label("Role", exact=True).select_option("transcriber")
    admin.get_by_role("button", name="Add, and get a link").click()
    carla = tabs.open(admin.get_by_role("textbox", name="Link").input_value())
    admin.keyboard.press("Escape")
    assert not serious_findings(admin)

    carla.get_by_label("New password").fill("a long password")
    carla.keyboard.press("Enter")
    expect(carla.get_by_text("Your password is set")).to_be_visible()
    assert not {"Live", "Team", "Prompts"} & set(carla.get_by_role("link").all_inner_texts())
    carla.get_by_role("button", name="Account: carla").click()
    carla.get_by_role("button", name="Sign out").click()
    carla.get_by_label("Name").fill("carla")
    carla.get_by_label("Password").fill("a wrong password")
    carla.keyboard.press("Enter")
    expect(carla.get_by_role("alert")).to_contain_text("wrong")
    assert not serious_findings(carla)
    carla.get_by_label("Password").fill("a long password")
    carla.keyboard.press("Enter")
    expect(carla.get_by_role("heading", name="Calls", exact=True)).to_be_visible()


def test_a_prompt_is_recorded_uploaded_or_synthesised_and_reaches_the_next_call(running, tabs):
    page = tabs.sign_in(running.study, "admin", "admin")
    page.goto(f"{running.study.console.url}/#/studio/opening")

    def record():
        page.get_by_role("button", name="Record").click()
        stop = page.get_by_role("button", name="Stop")
        expect(stop).to_be_visible()
        page.wait_for_timeout(1500)
        stop.click()

    def upload():
        page.locator("input[type=file]").set_input_files(SOUNDS / f"{PASSWORD[0]}.wav")

    def opening_heard():
        call = running.dial()
        digest = call.wait_for("prompt").digest
        call.hang_up()
        return digest

    heard = [opening_heard()]
    for make_take in (record, upload, page.get_by_role("button", name="Synthesise").click):
        make_take()
        expect(page.get_by_text("New take")).to_be_visible()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("New take")).to_have_count(0)
        heard.append(opening_heard())
        assert heard[-1] == hashlib.sha256(load_catalogue(running.folder).audio["opening"]).hexdigest()
    assert len(set(heard)) == 4
    assert not serious_findings(page)

    upload()
    expect(page.get_by_text("New take")).to_be_visible()
    page.get_by_role("link", name="Go ahead.").click()
    page.get_by_role("button", name="Stay").click()
    expect(page.get_by_text("New take")).to_be_visible()
    assert page.url.endswith("/opening")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    page.get_by_role("link", name="Go ahead.").click()
    page.get_by_role("button", name="Discard and leave").click()
    expect(page.get_by_role("heading", name="go-on")).to_be_visible()

    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("alert")).to_contain_text("the dialog would break")
