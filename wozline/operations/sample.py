"""The sample call that shows a newcomer the station at work."""

import asyncio
import time
from pathlib import Path
from typing import Any

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.config.study import Study
from wozline.corpus.listing import latest_synthetic_call
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError
from wozline.operations.calling import place_call

_TURNS = Path(__file__).parent / "sample_turns"
_LANGUAGE = "it"
_PATIENCE_SECONDS = 120  # on first use, the translators are still being built


async def place_sample_call(study: Study) -> dict[str, Any]:
    if study.language != _LANGUAGE:
        raise WozlineError("it speaks Italian only. `wozline simulate` calls any study.")
    turns = [g711.encode(read_audio(path)) for path in sorted(_TURNS.glob("*.flac"))]
    await place_call(study.sip.uri, turns, ["1"], synthetic=True, on_spoken=lambda _: None)
    corpus = Corpus(study)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        await asyncio.sleep(1)
        if (call := latest_synthetic_call(corpus)) is None:
            raise WozlineError("it is not in the database.")
        done = all(len(turn["translations"]) == len(study.translate_to) for turn in call["turns"])
        if (done and call["status"] != "live") or time.monotonic() > deadline:
            return call
