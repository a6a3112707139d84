"""Session timers (RFC 4028), which baresip lacks and carriers ask for."""

import re

from wozline.client.lines import baresip_c as c
from wozline.client.lines.baresip_layout import Call
from wozline.client.lines.baresip_requests import Request

_SHORTEST_SECONDS = 2


class Session:
    """Of one incoming call, on baresip's own thread."""

    def __init__(self, call: int) -> None:
        self._call = call
        self._timer = c.Timer()
        self.address = Call.from_address(call).session
        invite = Request(c.session_invite(self.address))
        self._takes_update = invite.lists("allow", "update")
        host, port = c.host(invite.message.destination), c.port(invite.message.destination)
        transport = next((name for name in ("tcp", "tls") if invite.headers["via"][8:11] == name), "udp")
        authority = f"[{host}]:{port}" if host.version == 6 else f"{host}:{port}"
        self._contact = f"<sip:desk@{authority};transport={transport}>"
        self.negotiate(invite)

    def negotiate(self, request: Request) -> None:
        """Each INVITE and UPDATE sets the terms anew. The caller refreshes, unless it cannot or will not."""
        self._timer.cancel()
        terms = request.headers["session-expires"]
        if not (interval := re.match(r"\d{1,9}\b", terms, re.ASCII)):
            return
        seconds = max(_SHORTEST_SECONDS, int(interval[0]))
        understood = request.lists("supported", "timer") or request.lists("require", "timer")
        if understood and not re.search(r"refresher\s*=\s*uas", terms):
            request.add_to_acceptance("Session-Expires", f"{seconds};refresher=uac")
            self._timer.start(seconds, self._hang_up)
        elif self._takes_update:
            request.add_to_acceptance("Session-Expires", f"{seconds};refresher=uas")
            self._timer.start(seconds / 2, lambda: self._refresh(seconds))
        else:
            return  # an answer without the header means that the session does not expire
        if understood:
            request.add_to_acceptance("Require", "timer")

    def end(self) -> None:
        """Not at once, since the stack may be in the middle of this call's event."""
        self._timer.start(0, self._hang_up)

    def forget(self) -> None:
        self._timer.cancel()

    def _refresh(self, seconds: int) -> None:
        c.request(
            c.session_dialog(self.address),
            "UPDATE",
            f"Contact: {self._contact}\r\nSupported: timer\r\nSession-Expires: {seconds};refresher=uac\r\n",
        )
        self._timer.start(seconds / 2, lambda: self._refresh(seconds))

    def _hang_up(self) -> None:
        c.hang_up(c.call_agent(self._call), self._call, 0, None)
