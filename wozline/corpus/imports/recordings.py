"""Existing audio files as calls, with whatever is known of their turns."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from wozline.audio import g711
from wozline.audio.endpointing import Endpointer, Span
from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE, SILENCE
from wozline.config.study import Study
from wozline.corpus.imports.storing import IncomingCall, IncomingTurn, Text, check_text
from wozline.corpus.markup import MarkupError, prefill, resolve
from wozline.errors import WozlineError

HEADERLESS = (".ul", ".ulaw", ".mulaw")
AUDIO = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".au", ".sph", ".aif", ".aiff", *HEADERLESS)
LONGEST_TURN = 30  # seconds. A longer file with no transcript is cut at its pauses.


@dataclass(frozen=True)
class Segment:
    """What a table's row, or a text file beside the audio, says."""

    place: str
    start: float = 0
    end: float | None = None
    transcript: str = ""
    markup: str = ""
    translations: dict[str, str] = field(default_factory=dict)


@dataclass
class Recording:
    path: Path
    segments: list[Segment] = field(default_factory=list)
    speaker: str = ""
    traits: dict[str, str] = field(default_factory=dict)


def with_sidecar(audio: Path) -> Recording:
    """A recording, with the .txt file of the same name as its transcript."""
    if not (sidecar := audio.with_suffix(".txt")).is_file():
        return Recording(audio)
    try:
        transcript = " ".join(sidecar.read_text("utf-8-sig").split())
    except UnicodeDecodeError:
        raise WozlineError(f"{sidecar} is not UTF-8 text. Save it as UTF-8.") from None
    return Recording(audio, [Segment(str(sidecar), transcript=transcript)])


def as_call(recording: Recording, study: Study, reviewed: bool) -> IncomingCall:
    path = recording.path
    ulaw = path.read_bytes() if path.suffix.lower() in HEADERLESS else g711.encode(read_audio(path))
    if not (seconds := len(ulaw) / RATE):
        raise WozlineError(f"{path} holds no audio.")
    segments = sorted(recording.segments, key=lambda segment: segment.start)
    if all(one == Segment(one.place) for one in segments):
        spans = _found_turns(ulaw, study) if seconds > LONGEST_TURN else [Span(0, len(ulaw))]
        segments = [Segment(str(path), span.start / RATE, span.end / RATE) for span in spans]
    turns: list[IncomingTurn] = []
    for number, segment in enumerate(segments, 1):
        start, end = segment.start, seconds if segment.end is None else segment.end
        # Times are often rounded up.
        if not start < min(end, seconds) or end > seconds + 0.1:
            raise WozlineError(
                f"{segment.place}: {start:g} to {end:g} s is no span of {path.name} ({seconds:g} s)."
            )
        if turns and (start, min(end, seconds)) == (turns[-1].start, turns[-1].end):
            raise WozlineError(
                f"{segment.place}: this span of {path.name} is listed twice. Give its start and end."
            )
        texts = _texts(segment, study.language, reviewed)
        turns.append(IncomingTurn(number, study.language, texts, start, min(end, seconds)))
    name = f"import-{hashlib.sha256(ulaw).hexdigest()[:16]}"
    return IncomingCall(name, study.language, turns, recording.speaker, recording.traits, ulaw=ulaw)


def _texts(segment: Segment, language: str, reviewed: bool) -> dict[str, Text]:
    transcript = check_text(segment.transcript, segment.place)
    if segment.markup:
        if not reviewed:
            raise WozlineError(
                f"{segment.place}: only a reviewed transcript can hold markup. Give --reviewed."
            )
        try:
            resolve(transcript := segment.markup)
        except MarkupError as error:
            raise WozlineError(f"{segment.place}, markup, {error}") from None
    elif reviewed:
        transcript = prefill(transcript, language)
    layer = "reviewed" if reviewed else "wizard"
    texts = {language: transcript} | segment.translations
    return {code: Text(check_text(text, segment.place), layer) for code, text in texts.items() if text}


def _found_turns(ulaw: bytes, study: Study) -> list[Span]:
    endpointer = Endpointer(study.calls.pause_seconds, LONGEST_TURN)
    endpointer.listen()
    marks = [*endpointer.feed(ulaw, SILENCE * len(ulaw)), endpointer.finish()]
    return [mark for mark in marks if isinstance(mark, Span)]
