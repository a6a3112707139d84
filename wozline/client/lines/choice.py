"""The lines that a study asks for. A line's libraries are loaded only if it is chosen."""

from wozline.client.lines.audiosocket import AudioSocketLine
from wozline.client.lines.browser import BrowserLine
from wozline.client.lines.line import Line
from wozline.client.web import PublicSite, WebLine
from wozline.config.study import Study
from wozline.errors import WozlineError


def chosen_lines(study: Study) -> list[Line]:
    lines = [_sip_line(study)]
    if study.audiosocket.enabled:
        lines.append(AudioSocketLine(study.audiosocket))
    web_lines: list[WebLine] = [BrowserLine(study)] if study.phone.enabled else []
    if study.twilio.enabled:
        from wozline.client.lines.twilio import TwilioLine

        web_lines.append(TwilioLine(study.phone.url))
    return [*lines, PublicSite(study, web_lines)] if web_lines else lines


def _sip_line(study: Study) -> Line:
    if study.sip.stack == "baresip":
        from wozline.client.lines.sip import SipLine

        return SipLine(study.sip, study.folder)
    try:
        from wozline.client.lines.pjsua import PjsuaLine
    except ImportError as error:
        raise WozlineError(
            f"study.toml chooses pjsua2, which cannot be loaded: {error}. "
            "Build PJSIP 2.17 or later as docs/pjsua2.md describes."
        ) from None
    return PjsuaLine(study.sip, study.folder, study.calls.max_calls)
