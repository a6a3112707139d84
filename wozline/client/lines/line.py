"""What a line must do for the station. All audio is 8 kHz µ-law, and nothing here blocks."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from typing import Protocol

KEYS = tuple("0123456789*#ABCD")  # in the order of RFC 4733
SYNTHETIC_HEADER = "X-Wozline-Synthetic"


class Connection(ABC):
    """One caller on a line. The line adds to `keys`, and sets `closed` when the caller is gone."""

    line: str  # stored with the call
    synthetic = False  # the caller has said that it is a program
    tag: str | None = None  # by which a synthetic caller finds its call in the corpus
    patience = 0.3  # seconds that audio may be late before its place is filled with silence
    held = False  # the far end has put the call on hold, so no audio passes either way
    token: str | None = None  # of the personal link that the caller came by, which stands for their code

    def __init__(self) -> None:
        self.keys: list[str] = []  # one item a press; the station finds in-band tones itself
        self.closed = False
        self.lost = 0  # samples that the line knew to be missing, and gave as silence

    def declare(self, header: str | None) -> None:
        """Takes the value of `SYNTHETIC_HEADER`, if the call came with one."""
        self.synthetic = header is not None
        self.tag = (header or "")[:64] or None

    @abstractmethod
    async def answer(self) -> None:
        """Returns once audio can flow, or with `closed` set."""

    @abstractmethod
    async def refuse(self) -> None:
        """Tell the caller that the station is busy."""

    @abstractmethod
    def receive(self) -> bytes:
        """The audio that has arrived since the last time. The station fills gaps by its clock."""

    @abstractmethod
    def send(self, ulaw: bytes) -> None:
        """Queue audio behind what is queued already. The station stays under two seconds ahead."""

    @abstractmethod
    def clear(self) -> None:
        """Drop the queued audio that the caller has not heard yet."""

    @abstractmethod
    async def hang_up(self) -> None:
        """Harmless when the caller is gone already."""


class Switchboard(Protocol):
    def ring(self, connection: Connection) -> None:
        """The station answers or refuses the call, in a task of its own."""

    def registration(self, up: bool) -> None:
        """A line that registers with a provider says so when it has, and when that is lost."""


class Line(Protocol):
    def open(self, switchboard: Switchboard) -> AbstractAsyncContextManager[str]:
        """Takes calls while entered, and gives the address to call. Raises `WozlineError` if it cannot."""
