"""A simulated call over SIP. The caller follows the station's words in the call's journal."""

import asyncio
import contextlib
import math
import secrets
import time
from collections.abc import Callable

import numpy as np

from wozline.audio.g711 import RATE, Samples
from wozline.corpus.files import CallFiles, leases_folder
from wozline.corpus.replay import replay
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call
from wozline.dialog.script import Script
from wozline.errors import WozlineError
from wozline.operations.calling import Caller, Phone
from wozline.operations.simulation.persona import MOST_REPLIES, Persona, Reply
from wozline.operations.simulation.report import Outcome
from wozline.operations.simulation.speech import NoisyVoice
from wozline.protocol import entries

_PATIENCE_SECONDS = 60  # with no news from the station, after which the call is stuck
_FINDING_SECONDS = 10
_READ_EVERY = 0.1


class Phoning:
    def __init__(
        self, corpus: Corpus, script: Script, voice: NoisyVoice, persona: Persona, seed: int
    ) -> None:
        self._corpus, self._script, self._voice = corpus, script, voice
        self._outcome = Outcome(persona)
        self._chance = np.random.default_rng(seed)
        self._state = script.states[script.start]
        self._standing: entries.RequestState | None = None
        self._prompt: entries.PromptStarted | None = None  # the one to reply to
        self._prompt_over = self._closed = False
        self._read = 0
        self._turns_heard: set[int] = set()
        self._speech_ends: float | None = None  # of the turn whose reply is being timed
        self._heard_at: float | None = None
        self._first_prompt_at: float | None = None
        self._held: float | None = None  # seconds from a holding prompt to the reply

    async def run(self, phone: Phone) -> Outcome:
        tag = secrets.token_hex(8)
        async with phone.dial(tag) as self._caller:
            self._files = await self._find_call(tag)
            self._outcome.call = self._files.call
            self._send(None)
            with contextlib.suppress(TimeoutError):
                await self._converse(self._caller)
        with contextlib.suppress(TimeoutError):
            await self._until(lambda: self._closed, _FINDING_SECONDS)
        await asyncio.to_thread(self._store)
        return self._outcome

    async def _converse(self, caller: Caller) -> None:
        outcome, consented = self._outcome, False
        while len(outcome.replies) < MOST_REPLIES:
            await self._until(lambda: self._closed or self._prompt is not None)
            if self._closed or self._state.end:
                await self._until(lambda: self._closed or self._speech_ends is None)
                outcome.ended = self._state.end
                return
            prompt, self._prompt = self._prompt, None
            if self._state.consent and not consented:
                consented = True
                await caller.press(self._state.consent)
            elif self._state.speech and prompt:
                standing, self._standing = self._standing, None
                reply = outcome.persona.reply(prompt.prompt, standing)
                await self._give(reply, time.monotonic() + _listening_seconds(prompt, standing, reply))

    async def _give(self, reply: Reply, due: float) -> None:
        speech = asyncio.create_task(asyncio.to_thread(self._voice.speak, reply.text)) if reply.text else None
        await self._until(lambda: self._closed or self._prompt_over or self._prompt or time.monotonic() > due)
        await self._until(lambda: speech is None or speech.done())
        if self._closed or self._prompt:
            return  # The station has gone on.
        self._outcome.add(reply)
        if speech is None:
            await self._caller.press(reply.keys)
            return
        self._send(samples := speech.result())
        ends = time.monotonic() + len(samples) / RATE
        await self._until(lambda: self._closed or time.monotonic() >= ends)
        # A prompt that came while they spoke has been cut off, and another will follow.
        self._prompt = self._prompt if self._state.end else None
        self._speech_ends = ends
        self._heard_at = self._first_prompt_at = self._held = None

    def _send(self, speech: Samples | None) -> None:
        self._caller.start_saying(self._voice.on_line(speech, _PATIENCE_SECONDS, self._chance))

    async def _until(self, condition: Callable[[], object], seconds: float = _PATIENCE_SECONDS) -> None:
        read_at = 0.0
        async with asyncio.timeout(seconds):
            while not condition():
                if await self._caller.listen() and self._speech_ends and not self._heard_at:
                    self._heard_at = time.monotonic()
                if time.monotonic() - read_at >= _READ_EVERY:
                    read_at = time.monotonic()
                    for entry in self._files.entries(self._read):
                        self._read += 1
                        self._follow(entry)
                self._time_reply()

    def _follow(self, entry: entries.Entry) -> None:
        match entry:
            case entries.StateEntered():
                self._state = self._script.states.get(entry.state, self._state)
            case entries.Enquired():
                self._standing = entry
                self._outcome.standings.append(entry)
            case entries.PromptStarted():
                self._outcome.lines.append(("station", entry.text))
                self._first_prompt_at = self._first_prompt_at or entry.at
                if entry.prompt != self._script.trouble.slow:
                    self._prompt, self._prompt_over = entry, False
                    self._held = entry.at - self._first_prompt_at
            case entries.PromptEnded():
                self._prompt_over = True
            case entries.Heard() if entry.turn not in self._turns_heard:
                self._turns_heard.add(entry.turn)
                # It is logged after the prompt that answers it.
                lines = self._outcome.lines
                spoken = max(
                    (at for at, (who, _) in enumerate(lines) if who != "station"), default=len(lines)
                )
                lines.insert(spoken + 1, ("heard", entry.hypothesis.text))
            case entries.Closed():
                self._closed = True

    def _time_reply(self) -> None:
        """By the caller's own ear. A holding prompt is no reply, so the wait after it counts too."""
        if self._speech_ends and self._heard_at and self._held is not None:
            self._outcome.delays.append(self._heard_at - self._speech_ends + self._held)
            self._speech_ends = None

    async def _find_call(self, tag: str) -> CallFiles:
        data, deadline = self._corpus.study.data, time.monotonic() + _FINDING_SECONDS
        while time.monotonic() < deadline:
            for lease in leases_folder(data).glob("*"):
                files = CallFiles(data, lease.name)
                with contextlib.suppress(FileNotFoundError):
                    if any(isinstance(one, entries.Opened) and one.tag == tag for one in files.entries()):
                        return files
            await asyncio.sleep(_READ_EVERY)
        raise WozlineError(f"The station that answered does not write to {data}. Is it another study's?")

    def _store(self) -> None:
        """A synthetic caller is a guest, so the station never learns the scenario, and cannot score it."""
        replay(self._corpus, self._files.call)
        with self._corpus.writing(self._files.call) as session:
            if self._script.requests and (call := session.get(Call, self._files.call)):
                call.verdict, call.score = self._outcome.score


def _listening_seconds(
    prompt: entries.PromptStarted, standing: entries.RequestState | None, reply: Reply
) -> float:
    """Like people, they press a key of a menu soon after it is named, and hear all else out."""
    menu = list(standing.keys or ()) if standing and standing.question != "confirm" else []
    return prompt.seconds * (menu.index(reply.keys) + 2) / (len(menu) + 1) if reply.keys in menu else math.inf
