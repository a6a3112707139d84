"""The prompt studio. A take is prepared and heard first, and kept only when its prompt is saved."""

import asyncio
import functools
import io
from typing import Any

from aiohttp import web
from pydantic import Base64Bytes, BaseModel

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.dialog.script import load_script
from wozline.prompts.catalogue import MAX_SECONDS, PromptName
from wozline.prompts.studio import Studio, prepare
from wozline.wizard_ui.routes.speech import Words
from wozline.wizard_ui.routing import ADMINS, Routes, Visit, read_body

MAX_UPLOAD = 64 * 2**20
ULAW = "audio/basic"

routes = Routes()


class Script(BaseModel):
    text: Words


class Draft(BaseModel):
    prompt: dict[str, Any]  # the keys of prompts.toml, but for audio
    take: Base64Bytes | None = None
    seen: str | None  # the version that the editor started from, or nothing for a new prompt


@routes.post("/api/takes", ADMINS)
async def upload(visit: Visit) -> web.Response:
    """The body is an ordinary audio file, or bare 8 kHz µ-law. The answer is what the line would carry."""
    if visit.request.content_type == ULAW:
        samples = g711.decode(await read_body(visit.request, MAX_SECONDS * g711.RATE))
    else:
        file = io.BytesIO(await read_body(visit.request, MAX_UPLOAD))
        samples = await asyncio.to_thread(read_audio, file, MAX_SECONDS)
    return await _take(samples)


@routes.post("/api/takes/synthetic", ADMINS)
async def synthesise(visit: Visit, body: Script) -> web.Response:
    ulaw = await visit.console.server.synthesise(body.text, visit.console.study.language)
    return await _take(g711.decode(ulaw))


@routes.route("PUT", "/api/prompts/{name}", ADMINS, max_json=4 * 2**20)
async def save(visit: Visit, name: PromptName, body: Draft) -> None:
    await asyncio.to_thread(_studio(visit).save, name, body.prompt, body.take, body.seen)
    visit.console.hub.announce("prompts")


@routes.route("DELETE", "/api/prompts/{name}", ADMINS)
async def remove(visit: Visit, name: PromptName) -> None:
    await asyncio.to_thread(_studio(visit).remove, name)
    visit.console.hub.announce("prompts")


def _studio(visit: Visit) -> Studio:
    study = visit.console.study
    return Studio(study.folder, study.data / "prompts.lock", functools.partial(load_script, study.folder))


async def _take(samples: g711.Samples) -> web.Response:
    return web.Response(body=await asyncio.to_thread(prepare, samples), content_type=ULAW)
