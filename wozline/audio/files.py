"""Reading ordinary audio files, and writing the station's µ-law WAV."""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr

from wozline.audio.g711 import RATE, Samples
from wozline.errors import WozlineError

_HEADER = struct.Struct("<4sI4s 4sIHHIIHHH 4sII 4sI")
HEADER_SIZE = _HEADER.size
_FORMAT_ULAW = 7


def read_audio(source: Path | BinaryIO, max_seconds: float = 4 * 3600) -> Samples:
    """A WAV, FLAC, MP3 or Ogg file of any rate, depth and channel count, as mono at 8 kHz."""
    name = source if isinstance(source, Path) else "The audio"
    if isinstance(source, Path) and not source.is_file():
        raise WozlineError(f"{source} does not exist, or is not a file.")
    try:
        with soundfile.SoundFile(source) as file:
            if (seconds := file.frames / file.samplerate) > max_seconds:
                raise WozlineError(f"{name} lasts {seconds:.0f} s, and the limit is {max_seconds:.0f} s.")
            resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
            blocks = []
            while len(block := file.read(2**18, dtype="float32", always_2d=True)):
                mono = np.nan_to_num(block.mean(axis=1))
                blocks.append(mono if file.samplerate == RATE else resampler.resample_chunk(mono))
            blocks.append(resampler.resample_chunk(np.empty(0, np.float32), last=True))
    except soundfile.LibsndfileError as error:
        raise WozlineError(
            f"{name} cannot be read: {error.error_string} Save it as WAV, FLAC, MP3 or Ogg."
        ) from None
    samples: Samples = (np.concatenate(blocks) * 32768).round().clip(-32768, 32767).astype(np.int16)
    return samples


def wav_header(samples: int) -> bytes:
    """Written by hand because a track's header is rewritten while the file grows."""
    return _HEADER.pack(
        *(b"RIFF", HEADER_SIZE - 8 + samples, b"WAVE"),
        *(b"fmt ", 18, _FORMAT_ULAW, 1, RATE, RATE, 1, 8, 0),
        *(b"fact", 4, samples),
        *(b"data", samples),
    )


def wav_bytes(ulaw: bytes) -> bytes:
    return wav_header(len(ulaw)) + ulaw
