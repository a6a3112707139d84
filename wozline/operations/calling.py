"""Phoning a station as a caller would."""

import asyncio
import contextlib
import re
import socket
import time
from collections.abc import AsyncIterator, Callable, Sequence

from baresip import Account, BaresipError, CallBusy, UserAgent

from wozline.audio import g711
from wozline.audio.g711 import RATE
from wozline.client.lines.baresip_hooks import Hooks
from wozline.client.lines.line import SYNTHETIC_HEADER
from wozline.client.lines.sip import ACCOUNT_PARAMETERS, SipConnection, sip_stack
from wozline.client.player import Player
from wozline.config.address import is_loopback
from wozline.errors import WozlineError

_URI = re.compile(
    r"(?:sip:)?(?:(?P<user>[^@\s]+)@)?(?P<host>\[[0-9a-fA-F:]+\]|[\w.-]+)(?P<rest>(?::\d+)?(?:;\S+)?)"
)
_AUDIBLE = 10 ** (-50 / 10)
_STATION_PAUSE_SECONDS = 1.2
_PATIENCE_SECONDS = 15
_CONNECT_SECONDS = 10
_LAST_REPLY_SECONDS = 5  # A reference and a questionnaire may follow, which are for people.


class Caller:
    def __init__(self, connection: SipConnection) -> None:
        self._connection = connection
        self._player = Player(connection)
        self._started = time.monotonic()

    @property
    def hung_up(self) -> bool:
        return self._connection.closed

    async def press(self, keys: str) -> None:
        await self._connection.press(keys)

    async def say(self, ulaw: bytes) -> None:
        self.start_saying(ulaw)
        while not self.hung_up and self._player.playing:
            await self.listen()

    def start_saying(self, ulaw: bytes) -> None:
        """It replaces what was being said, and goes on while the caller listens."""
        self._player.play(ulaw, self._elapsed, 0)

    async def listen(self) -> bool:
        """For one packet's time. True if the station could be heard."""
        await asyncio.sleep(0.02)
        if not self._player.finishes(self._elapsed):
            self._player.feed(self._elapsed)
        ulaw = self._connection.receive()
        return bool(ulaw) and g711.power(g711.decode(ulaw)) > _AUDIBLE

    async def await_speech(self) -> float | None:
        """How many seconds passed before the station spoke, if it did."""
        since = time.monotonic()
        while not self.hung_up and time.monotonic() - since < _PATIENCE_SECONDS:
            if await self.listen():
                return time.monotonic() - since
        return None

    async def await_pause(self) -> None:
        last_heard = time.monotonic()
        while not self.hung_up and time.monotonic() - last_heard < _STATION_PAUSE_SECONDS:
            if await self.listen():
                last_heard = time.monotonic()

    @property
    def _elapsed(self) -> int:
        return int((time.monotonic() - self._started) * RATE)


class Phone:
    def __init__(self, agent: UserAgent, hooks: Hooks, uri: str) -> None:
        self._hooks = hooks
        self._agent = agent
        self._uri = uri

    @contextlib.asynccontextmanager
    async def dial(self, synthetic: bool | str) -> AsyncIterator[Caller]:
        """A text marks the call as synthetic too, and is the tag by which it can be found."""
        headers = {SYNTHETIC_HEADER: "yes" if synthetic is True else synthetic} if synthetic else None
        try:
            call = await self._agent.dial(self._uri, headers)
            connection = SipConnection(call, self._hooks)
            await call.wait_established(_CONNECT_SECONDS)
        except CallBusy:
            raise WozlineError(f"{self._uri} is busy.") from None
        except BaresipError as error:
            raise WozlineError(
                f"{self._uri} did not take the call: {error}. Is the station running there?"
            ) from None
        try:
            yield Caller(connection)
        finally:
            await connection.hang_up()


@contextlib.asynccontextmanager
async def phone_to(uri: str) -> AsyncIterator[Phone]:
    """A process has one SIP stack, so it has one phone, which can hold many calls."""
    if not (parts := _URI.fullmatch(uri)):
        raise WozlineError(f'"{uri}" is not a SIP address. Write it like sip:desk@127.0.0.1:5060.')
    try:
        found = socket.getaddrinfo(parts["host"].strip("[]"), 5060, type=socket.SOCK_DGRAM)
        family, *_, address = min(found, key=lambda candidate: candidate[0])
        # Connecting a UDP socket sends nothing, and tells which of our addresses leads there.
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect(address)
            local = probe.getsockname()[0]
    except OSError as error:
        raise WozlineError(f"{parts['host']} cannot be reached: {error.strerror}.") from None
    host = address[0] if parts["host"] == "localhost" else parts["host"]
    hooks = Hooks(admits=lambda _: False, public_address=None, loopback=is_loopback(local))
    async with sip_stack(local, 0, hooks) as runtime:
        account = Account("caller", "wozline.invalid", "", reg_interval=0, extra_params=ACCOUNT_PARAMETERS)
        yield Phone(
            await UserAgent.create(runtime, account),
            hooks,
            f"sip:{parts['user'] or 'desk'}@{host}{parts['rest']}",
        )


async def place_call(
    uri: str, turns: Sequence[bytes], keys: Sequence[str], synthetic: bool, on_spoken: Callable[[int], None]
) -> None:
    """Press each group of keys at a prompt, then speak each turn once the station is done speaking."""
    async with phone_to(uri) as phone, phone.dial(synthetic) as caller:
        for group in keys:
            await caller.await_speech()
            await caller.press(group)
        for number, ulaw in enumerate(turns):
            await caller.await_speech()
            await caller.await_pause()
            if caller.hung_up:
                raise WozlineError(f"The station hung up after {number} of {len(turns)} turns.")
            await caller.say(ulaw)
            on_spoken(number)
        await caller.await_speech()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(caller.await_pause(), _LAST_REPLY_SECONDS)
