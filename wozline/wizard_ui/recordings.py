"""Audio for browsers, as PCM WAV: not all of them play µ-law."""

import asyncio
import struct
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from wozline.audio.g711 import RATE, Samples

_HEADER = struct.Struct("<4sI4s 4sIHHIIHH 4sI")
_BLOCK = 2**18  # bytes


async def stream_wav(
    request: web.Request, length: int, read: Callable[[int, int], Samples]
) -> web.StreamResponse:
    """`read` gives the samples between two places. Ranges are served, which a player needs to seek."""
    size = _HEADER.size + 2 * length
    header = _HEADER.pack(
        b"RIFF", size - 8, b"WAVE", b"fmt ", 16, 1, 1, RATE, 2 * RATE, 2, 16, b"data", 2 * length
    )
    try:
        wanted = range(size)[request.http_range]
    except ValueError:
        wanted = range(0)
    if not wanted:
        raise web.HTTPRequestRangeNotSatisfiable(headers={"Content-Range": f"bytes */{size}"})

    def block(first: int, last: int) -> bytes:
        start, end = (max(0, place - _HEADER.size) for place in (first, last))
        pcm = read(start // 2, (end + 1) // 2).astype("<i2").tobytes()
        return header[first:last] + pcm[start % 2 :][: end - start].ljust(end - start, b"\0")

    response = web.StreamResponse(headers={"Content-Type": "audio/wav", "Accept-Ranges": "bytes"})
    response.content_length = len(wanted)
    if "Range" in request.headers:
        response.set_status(206)
        response.headers["Content-Range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{size}"
    with suppress(ConnectionError):  # A player that seeks drops its request.
        await response.prepare(request)
        for first in wanted[::_BLOCK]:
            await response.write(await asyncio.to_thread(block, first, min(first + _BLOCK, wanted.stop)))
    return response


async def send_wav(request: web.Request, samples: Samples) -> web.StreamResponse:
    return await stream_wav(request, len(samples), lambda start, end: samples[start:end])
