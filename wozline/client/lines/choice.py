"""The lines that a study asks for."""

from wozline.client.lines.browser import BrowserLine
from wozline.client.lines.line import Line
from wozline.client.lines.sip import SipLine
from wozline.config.study import Study


def chosen_lines(study: Study) -> list[Line]:
    lines: list[Line] = [SipLine(study.sip)]
    if study.phone.enabled:
        lines.append(BrowserLine(study))
    return lines
