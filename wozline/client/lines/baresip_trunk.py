"""What baresip leaves out of facing a carrier. All of it runs on baresip's own thread."""

import ctypes
import ipaddress
import re
import ssl

from baresip import Event

from wozline.client.lines import baresip_c as c
from wozline.client.lines import baresip_layout as layout
from wozline.client.lines.admission import Admission, Host
from wozline.client.lines.baresip_requests import Request
from wozline.client.lines.baresip_sessions import Session
from wozline.client.lines.registration import Registration
from wozline.config.lines import SipSettings

_METHODS = ("INVITE", "ACK", "BYE", "CANCEL", "OPTIONS", "INFO", "UPDATE", "PRACK")
_ALLOW = f"Allow: {', '.join(_METHODS)}\r\n"
_TIMER = b"timer"  # the stack keeps a pointer to it


class Trunk:
    def __init__(
        self, settings: SipSettings, host: str, admission: Admission, registration: Registration
    ) -> None:
        self._settings = settings
        self._host = ipaddress.ip_address(host)
        self._admission = admission
        self._registration = registration
        self._sessions: dict[int, Session] = {}  # by call
        self._responder: Host | None = None
        self._opened = False
        self._retry = c.Timer()
        self._event_hook = c.EventHook(self._on_event)
        self._request_hook = c.MessageHook(self._on_request)
        self._response_hook = c.MessageHook(self._on_response)

    def install(self) -> None:
        """Once the stack is up, and before it has a user agent."""
        c.add_event_hook(self._event_hook, None)

    def remove(self) -> None:
        c.remove_event_hook(self._event_hook)

    def _on_event(self, kind: int, event: int, _argument: int) -> None:
        if kind == Event.CREATE:
            c.add_extension(c.event_agent(event), _TIMER)
            if not self._opened:
                self._open()
        elif kind == Event.REGISTER_OK and self._responder:
            self._registration.gained(self._responder)
        elif kind == Event.REGISTER_FAIL:
            status = re.match(rb"\d{3}\b", c.event_text(event) or b"")
            self._register_later(c.event_agent(event), int(status[0]) if status else None)
        elif kind == Event.SHUTDOWN:
            self._retry.cancel()
            while self._sessions:
                self._sessions.popitem()[1].forget()
        elif call := c.event_call(event):
            self._on_call_event(kind, call)

    def _on_call_event(self, kind: int, call: int) -> None:
        if kind == Event.CALL_INCOMING:
            self._sessions[call] = Session(call)
        elif kind == Event.CALL_CLOSED and call in self._sessions:
            self._sessions.pop(call).forget()
        elif kind == Event.CALL_ESTABLISHED and self._lacks_encryption(call):
            self._sessions[call].end()

    def _lacks_encryption(self, call: int) -> bool:
        """With a key that it cannot use, the stack would carry on in the clear."""
        return self._settings.srtp == "required" and not c.is_secure(c.audio_stream(c.call_audio(call)))

    def _open(self) -> None:
        self._opened = True
        # The stack leaves loopback out of "every address", and fails a call whose offer names an address
        # that is routed through an interface which it does not know.
        c.each_interface(c.InterfaceHook(self._add_interface), None)
        if self._host.is_loopback:  # any in 127.0.0.0/8, of which the interface lists one
            c.set_host(address := layout.Address(), self._host)
            c.add_address(c.network(), address, b"lo")
        c.reopen_transports(False, False)
        c.set_oldest_tls(c.tls(), ssl.TLSVersion.TLSv1_2)
        for requests, hook in ((True, self._request_hook), (False, self._response_hook)):
            listener = ctypes.c_void_p()
            c.add_message_hook(ctypes.byref(listener), c.sip_stack(), requests, hook, None)
            c.move_to_front(listener.value or 0)
        if self._settings.public_address:
            self._send_as(self._settings.public_address)

    def _add_interface(self, name: bytes, address: int, _argument: int) -> bool:
        host = c.host(address)
        if not host.is_link_local and host.version <= self._host.version:
            c.add_address(c.network(), address, name)
        return False

    def _send_as(self, public: Host) -> None:
        """The UDP transport that leads out takes the public address, for the Contact of a REGISTER."""
        outside, inside = layout.Address(), layout.Address()
        c.set_host(outside, public)
        c.transport_towards(c.sip_stack(), inside, c.UDP, outside)
        for address in layout.List.from_address(c.sip_stack()).items():
            transport = layout.Transport.from_address(address)
            if transport.kind == c.UDP and c.same_address(transport.address, inside, c.HOST_AND_PORT):
                c.set_host(transport.address, public)
                c.move_to_front(address)  # no route matches it now, and the stack then takes the first
                return

    def _on_request(self, address: int, _argument: int) -> bool:
        """True for a request that is dealt with here, and that the stack never sees."""
        request = Request(address)
        source, called = c.host(request.message.source), request.message.destination
        if self._settings.public_address and (self._host.is_loopback or not source.is_loopback):
            c.set_host(called, self._settings.public_address)  # the stack makes its Contact from it
        if request.method == "REFER" or request.headers["replaces"]:
            request.reply(603, "Decline")
        elif request.method not in _METHODS:
            request.reply(405, "Method Not Allowed", _ALLOW)
        elif request.method == "OPTIONS":
            self._answer_probe(request, source)
        elif request.method == "INFO":
            # Some gateways number these two keys, and the stack would take either for a 1.
            request.overwrite(rb"(?i)signal\s*=\s*(10)\b", b"* ")
            request.overwrite(rb"(?i)signal\s*=\s*(11)\b", b"# ")
            return False
        else:
            if request.method in ("INVITE", "UPDATE"):
                self._prepare_answer(request)
            return False
        return True

    def _prepare_answer(self, request: Request) -> None:
        if session := self._session_of(request):
            session.negotiate(request)
            return
        # Left to itself, the stack answers every offer with a key, which strict gateways refuse.
        offered = b"srtp" if b"a=crypto:" in c.content(request.message.body) else None
        account = c.agent_account(c.find_agent(request.address))
        c.set_encryption(account, b"srtp-mand" if self._settings.srtp == "required" else offered)

    def _session_of(self, request: Request) -> Session | None:
        found = c.find_session(c.sessions(), request.address)
        return next((session for session in self._sessions.values() if session.address == found), None)

    def _answer_probe(self, request: Request, source: Host) -> None:
        # A probe from this machine is a health check, and leaves from the address that it goes to.
        own = source.is_loopback or source == self._host
        if own or self._admission.admits(source) or self._session_of(request):
            request.reply(200, "OK", f"{_ALLOW}Supported: timer\r\nAccept: application/sdp\r\n")
        else:
            request.reply(403, "Forbidden")

    def _on_response(self, address: int, _argument: int) -> bool:
        self._responder = c.host(layout.Message.from_address(address).source)
        return False

    def _register_later(self, agent: int, status: int | None) -> None:
        """The stack's own wait grows to half an hour.

        The old client is used again: a new one makes it send a removal, which could overtake the renewal.
        """
        registrations = layout.Agent.from_address(agent).registrations.items()
        client = next((layout.Registration.from_address(address).client for address in registrations), None)

        def register() -> None:
            if not client:
                c.register(agent)
            elif c.register_again(client):
                self._register_later(agent, None)

        if client:
            c.cancel_timer(client + layout.RegistrationClient.timer.offset)
        self._retry.start(self._registration.lost(status), register)
