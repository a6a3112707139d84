"""What the station says in a call, and the journal's account of it."""

import hashlib
from dataclasses import dataclass

from wozline.audio.g711 import RATE
from wozline.client.journal import Journal
from wozline.client.media import Media
from wozline.protocol.entries import PromptEnded, PromptStarted, Replied
from wozline.protocol.hub import Reply


@dataclass(frozen=True)
class Utterance:
    prompt: str | None
    text: str
    ulaw: bytes
    reply: Reply | None = None


class Speaking:
    def __init__(self, media: Media, journal: Journal) -> None:
        self._media = media
        self._journal = journal
        self._saying: tuple[PromptStarted, Reply | None] | None = None

    def say(self, utterance: Utterance, wizard: str | None, answers: int | None) -> None:
        self._media.play(utterance.ulaw)
        self.end(cut=True)
        started = PromptStarted(
            at=self._media.now,
            prompt=utterance.prompt,
            text=utterance.text,
            seconds=len(utterance.ulaw) / RATE,
            digest=hashlib.sha256(utterance.ulaw).hexdigest(),
            wizard=wizard,
            answers=answers,
        )
        self._journal.add(started)
        self._saying = started, utterance.reply

    def stop(self) -> None:
        self._media.stop()
        self.end(cut=True)

    def end(self, cut: bool) -> None:
        if not self._saying:
            return
        (started, reply), self._saying = self._saying, None
        at = self._media.now
        self._journal.add(PromptEnded(at=at, cut=cut))
        if reply and started.wizard:
            self._journal.add(
                Replied(
                    at=at,
                    turn=self._journal.new_turn(),
                    start=started.at,
                    end=min(at, started.at + started.seconds),
                    wizard=started.wizard,
                    translation=started.text,
                    **reply.model_dump(),
                )
            )
