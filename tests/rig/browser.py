"""The system's Chromium, with a fake microphone, and the accessibility check."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.rig.api import sign_in_link

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"width": 1366, "height": 768}

expect.set_options(timeout=30_000)


@contextmanager
def chromium(microphone=None):
    """`microphone` is a PCM WAV file, which every page hears over and over."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on the PATH."
    options = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    if microphone:
        options.append(f"--use-file-for-fake-audio-capture={microphone}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=options)
        yield browser
        browser.close()


class Tabs:
    """Opens pages that share no cookies, and gathers their script errors and policy violations."""

    def __init__(self, browser):
        self._browser, self._contexts, self.faults = browser, [], []

    def open(self, url, **options):
        context = self._browser.new_context(**{"viewport": LAPTOP, **options})
        self._contexts.append(context)
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        page = context.new_page()
        page.goto(url)
        return page

    def sign_in(self, study, name, role="wizard", **options):
        page = self.open(sign_in_link(study, name, role), **options)
        page.get_by_role("button", name="Later").press("Enter")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        return page

    def close(self):
        for context in self._contexts:
            context.close()
        assert not self.faults


def serious_findings(page):
    """What axe-core calls serious or critical, in light and in dark."""
    assert AXE.exists(), "These tests need axe-core: run `npm ci`."
    page.evaluate(AXE.read_text("utf-8"))
    findings = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        findings += [
            (scheme, violation["id"], node["html"])
            for violation in page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")[
                "violations"
            ]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
    return findings
