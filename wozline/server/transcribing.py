"""Recognises audio files by the server's own path, without the network."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.config.recognition import RecognitionSettings
from wozline.protocol.requests import Recognise
from wozline.server.recogniser import Recogniser
from wozline.server.turn import Turn
from wozline.server.workers import Workers

MAX_SECONDS = 3600


def read_turn(file: Path) -> bytes:
    return g711.encode(read_audio(file, MAX_SECONDS))


async def transcribe(
    turns: Iterable[bytes],
    language: str,
    settings: RecognitionSettings,
    on_text: Callable[[str], None],
    base: Path = Path(),
) -> None:
    """Gives each turn's text in order, while as many are worked on as there are threads."""
    recogniser = Recogniser(settings, language, base)

    async def text_of(ulaw: bytes) -> str:
        turn = Turn(Recognise(language=language), recogniser, workers)
        await turn.add(ulaw)
        turn.end()
        return (await turn.first()).text

    with closing(Workers(recogniser.workers)) as workers:
        started: deque[asyncio.Task[str]] = deque()
        try:
            for ulaw in turns:
                started.append(asyncio.create_task(text_of(ulaw)))
                if len(started) > 2 * recogniser.workers:
                    on_text(await started.popleft())
            while started:
                on_text(await started.popleft())
        finally:
            for task in started:
                task.cancel()
            await asyncio.gather(*started, return_exceptions=True)
