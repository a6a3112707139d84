"""The default line: SIP, on baresip."""

import contextlib
import logging
import math
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import baresip
from baresip import Account, AudioNotActive, AudioRestarted, BaresipError, Config, Event, Runtime, UserAgent

from wozline.audio import g711
from wozline.client.lines.admission import Admission
from wozline.client.lines.baresip_hooks import Hooks
from wozline.client.lines.baresip_trunk import Trunk
from wozline.client.lines.line import SYNTHETIC_HEADER, Connection, Switchboard
from wozline.client.lines.listening import authorities, free_host
from wozline.client.lines.registration import Registration
from wozline.client.lines.rtp import RtpReceiver
from wozline.client.lines.streamed import audio_allowance
from wozline.config.address import Address, is_loopback
from wozline.config.lines import SipSettings
from wozline.config.secrets import SIP_PASSWORD, sip_password
from wozline.errors import WozlineError

# With no video codec, the stack neither offers nor accepts video.
# The hooks take every packet, so a player would be an idle thread that wakes 50 times a second.
ACCOUNT_PARAMETERS = ("catchall=yes", "video_codecs=", "inreq_allowed=no", "audio_player=none,none")
_NEARLY_SENT_BYTES = 640  # two packets


class SipConnection(Connection):
    line = "sip"

    def __init__(self, call: baresip.Call, hooks: Hooks, dead_seconds: float = math.inf) -> None:
        super().__init__()
        self.declare(call.headers.get(SYNTHETIC_HEADER))
        self._call = call
        self._hooks = hooks
        self._dead_seconds = dead_seconds
        self._feed = hooks.feed(call.handle)
        self._allowance = audio_allowance()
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
        now = time.monotonic()
        self.held = self._feed.held
        if self.held:
            self._unsent, self._last_packet = b"", now
        elif self._unsent:
            self._write()
        while self._feed.packets:
            self._receiver.push(self._feed.packets.popleft(), now)
            self._last_packet = now
        if now - self._last_packet > self._dead_seconds:
            self.closed = True
        ulaw, keys = self._receiver.pull(math.inf if self.closed else now)
        self.keys += keys
        self.lost = self._receiver.lost
        return ulaw if self._allowance.spend(len(ulaw)) else b""

    def send(self, ulaw: bytes) -> None:
        self._unsent = (self._unsent + ulaw)[-2 * g711.RATE :]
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
async def sip_stack(
    host: str, port: int, hooks: Hooks, options: str = "sip_transports udp,tcp\n"
) -> AsyncIterator[Runtime]:
    # The stack's own log names callers, and phone numbers stay out of ours.
    logging.getLogger("baresip").setLevel(logging.CRITICAL)
    listen = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    runtime = Runtime()
    await runtime.start(
        Config(
            net_interface=Address(host=host, port=1).reachable_host,
            max_concurrent_calls=None,
            expose_headers=(SYNTHETIC_HEADER,),
            extra_config_text=f"sip_listen {listen}\ncall_accept no\n{options}",
        )
    )
    try:
        hooks.install()
        yield runtime
    finally:
        await runtime.close()
        hooks.remove()


class SipLine:
    def __init__(self, settings: SipSettings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder

    @contextlib.asynccontextmanager
    async def open(self, switchboard: Switchboard) -> AsyncIterator[str]:
        settings = self._settings
        accounts, host, admission = self._accounts(), free_host(settings), Admission(settings)
        registration = Registration(switchboard, admission)
        hooks = Hooks(admission.admits, settings.media_address or settings.public_address, is_loopback(host))
        trunk = Trunk(settings, host, admission, registration)

        def ring(call: baresip.Call) -> None:
            switchboard.ring(SipConnection(call, hooks, settings.dead_seconds))

        async with contextlib.AsyncExitStack() as opened:
            await opened.enter_async_context(admission.following_provider())
            opened.callback(trunk.remove)
            with self._options() as options:
                runtime = await opened.enter_async_context(sip_stack(host, settings.port, hooks, options))
            trunk.install()
            for account in accounts:
                agent = await UserAgent.create(runtime, account, transfer_policy="reject")
                agent.on_incoming(ring)
            if settings.provider:
                with contextlib.suppress(baresip.RegistrationError):
                    await agent.register(timeout=0)
                await registration.first_outcome()
            yield settings.uri

    @contextlib.contextmanager
    def _options(self) -> Iterator[str]:
        """The stack reads its TLS files as it starts: a key in one file with its chain, by a plain path."""
        settings, folder = self._settings, self._folder
        first, last = settings.rtp_ports
        options = f"sip_transports {','.join(settings.transports)}\nrtp_ports {first}-{last}\n"
        with tempfile.TemporaryDirectory() as private:
            if "tls" in settings.transports:
                Path(private, "ca").symlink_to(authorities(settings, folder))
                options += f"sip_cafile {private}/ca\nsip_verify_server yes\n"
            if settings.tls(folder):
                parts = (
                    (folder / part).read_bytes() for part in (settings.certificate, settings.key) if part
                )
                Path(private, "identity").write_bytes(b"\n".join(parts))
                options += f"sip_certificate {private}/identity\n"
            yield options

    def _accounts(self) -> list[Account | str]:
        """The provider's comes last. The stack gives it no calls to other names while it is unregistered."""
        # An account that names a transport would take calls by that one alone.
        desk = Account("desk", "wozline.invalid", "", reg_interval=0, extra_params=ACCOUNT_PARAMETERS)
        anyone = desk.aor().replace(";transport=udp", "")
        if (provider := self._settings.provider) is None:
            return [anyone]
        try:
            registered = Account(
                provider.user,
                provider.domain,
                sip_password(),
                registrar=provider.proxy and f"{provider.proxy};transport={provider.transport}",
                reg_interval=provider.register_seconds,
                transport=provider.transport,
                auth_user=provider.auth_user,
                extra_params=ACCOUNT_PARAMETERS,
            )
        except ValueError:
            raise WozlineError(
                f"{SIP_PASSWORD} cannot hold quotes, backslashes or control characters."
            ) from None
        return [anyone, registered]
