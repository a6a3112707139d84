"""The default line: SIP, on baresip."""

import contextlib
import logging
import math
import socket
import time
from collections.abc import AsyncIterator

import baresip
from baresip import Account, AudioNotActive, AudioRestarted, BaresipError, Config, Event, Runtime, UserAgent

from wozline.audio import g711
from wozline.client.lines.admission import Admission
from wozline.client.lines.baresip_hooks import Hooks
from wozline.client.lines.line import Connection, Switchboard
from wozline.client.lines.rtp import RtpReceiver
from wozline.config.address import is_loopback
from wozline.config.lines import SipSettings
from wozline.config.secrets import SIP_PASSWORD, sip_password
from wozline.errors import WozlineError

SYNTHETIC_HEADER = "X-Wozline-Synthetic"
# With no video codec, the stack neither offers nor accepts video.
ACCOUNT_PARAMETERS = ("catchall=yes", "video_codecs=", "inreq_allowed=no")
_DEAD_CALL_SECONDS = 60
_NEARLY_SENT_BYTES = 640  # two packets

log = logging.getLogger(__name__)


class SipConnection(Connection):
    line = "sip"

    def __init__(self, call: baresip.Call, hooks: Hooks) -> None:
        super().__init__()
        self.synthetic = SYNTHETIC_HEADER in call.headers
        self._call = call
        self._hooks = hooks
        self._packets = hooks.packets(call.handle)
        self._receiver = RtpReceiver()
        self._last_packet = time.monotonic()
        self._unsent = b""
        self._flushing = False
        call.on(self._on_event)

    async def answer(self) -> None:
        try:
            # Declining video that was never offered would make the stack send a re-INVITE.
            await self._call.answer(video=True)
            await self._call.wait_established()
        except BaresipError:
            self.closed = True

    async def refuse(self) -> None:
        with contextlib.suppress(BaresipError):
            await self._call.reject()

    def receive(self) -> bytes:
        if self._unsent:
            self._write()
        now = time.monotonic()
        while self._packets:
            self._receiver.push(self._packets.popleft(), now)
            self._last_packet = now
        if now - self._last_packet > _DEAD_CALL_SECONDS:
            self.closed = True
        ulaw, keys = self._receiver.pull(math.inf if self.closed else now)
        self.keys += keys
        self.lost = self._receiver.lost
        return ulaw

    def send(self, ulaw: bytes) -> None:
        self._unsent = (self._unsent + ulaw)[-g711.RATE :]
        self._write()

    def clear(self) -> None:
        self._unsent = b""
        with contextlib.suppress(AudioNotActive, AudioRestarted):
            if not self._flushing and self._call.audio.info().tx_buffered > _NEARLY_SENT_BYTES:
                self._call.audio.flush_tx()
                self._flushing = True

    async def press(self, keys: str) -> None:
        with contextlib.suppress(BaresipError):
            await self._call.send_dtmf(keys)

    async def hang_up(self) -> None:
        self.closed = True
        if self._call.state is not baresip.CallState.CLOSED:
            with contextlib.suppress(BaresipError):
                await self._call.hangup()

    def _write(self) -> None:
        """What the stack cannot take yet, just after an answer, a flush or a re-INVITE, waits here."""
        with contextlib.suppress(AudioNotActive, AudioRestarted):
            # The stack flushes at its next packet, and would take along whatever is written until then.
            self._flushing &= self._call.audio.info().tx_buffered > 0
            if not self._flushing:
                taken = self._call.audio.write(g711.decode(self._unsent).tobytes())
                self._unsent = self._unsent[taken // 2 :]

    def _on_event(self, event: baresip.StackEvent) -> None:
        # The stack sees no RTP, so these are the keys sent by INFO.
        if event.event is Event.CALL_DTMF_START and event.text:
            self.keys.append(event.text)
        elif event.event is Event.CALL_CLOSED:
            self.closed = True
            self._hooks.forget(self._call.handle)


@contextlib.asynccontextmanager
async def sip_stack(host: str, port: int, hooks: Hooks) -> AsyncIterator[Runtime]:
    # The stack's own log names callers, and phone numbers stay out of ours.
    logging.getLogger("baresip").setLevel(logging.CRITICAL)
    listen = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    runtime = Runtime()
    await runtime.start(
        Config(
            net_interface=None if host in ("0.0.0.0", "::") else host,
            max_concurrent_calls=None,
            expose_headers=(SYNTHETIC_HEADER,),
            extra_config_text=f"sip_listen {listen}\nsip_transports udp,tcp\ncall_accept no\n",
        )
    )
    try:
        hooks.install()
        yield runtime
    finally:
        await runtime.close()


class SipLine:
    def __init__(self, settings: SipSettings) -> None:
        self._settings = settings
        self._admission = Admission(settings)

    @contextlib.asynccontextmanager
    async def open(self, switchboard: Switchboard) -> AsyncIterator[str]:
        settings = self._settings
        account = self._account()
        host = self._free_address()
        hooks = Hooks(self._admission.admits, settings.public_address, is_loopback(host))
        await self._admission.look_up_provider()
        async with sip_stack(host, settings.port, hooks) as runtime:
            agent = await UserAgent.create(runtime, account, transfer_policy="reject")
            agent.on_incoming(lambda call: switchboard.ring(SipConnection(call, hooks)))
            if settings.provider:
                await self._register(agent, settings.provider.domain)
            yield settings.uri

    def _free_address(self) -> str:
        """The stack would share a taken UDP port without a word, so try it first."""
        try:
            family, *_, address = socket.getaddrinfo(self._settings.host, self._settings.port)[0]
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                probe.bind(address)
            socket.create_server(address, family=family).close()
        except OSError as error:
            raise self._settings.cannot_listen("The SIP line", error) from None
        return str(address[0])

    def _account(self) -> Account:
        if (provider := self._settings.provider) is None:
            return Account(
                "desk", self._settings.authority, "", reg_interval=0, extra_params=ACCOUNT_PARAMETERS
            )
        try:
            return Account(
                provider.user,
                provider.domain,
                sip_password(),
                registrar=provider.proxy,
                reg_interval=provider.register_seconds,
                auth_user=provider.auth_user,
                extra_params=ACCOUNT_PARAMETERS,
            )
        except ValueError:
            raise WozlineError(
                f"{SIP_PASSWORD} cannot hold quotes, backslashes or control characters."
            ) from None

    async def _register(self, agent: UserAgent, domain: str) -> None:
        """The stack keeps trying by itself, so only a refused password stops the station."""
        try:
            await agent.register()
        except baresip.RegistrationError as error:
            if error.status in (401, 403, 407):
                raise WozlineError(
                    f"{domain} refused the account: check sip.provider and {SIP_PASSWORD}."
                ) from None
            log.warning("not registered with %s yet: %s", domain, error)
