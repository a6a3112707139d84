"""What a wizard says to the caller: prompts, prompts with slots, and interpreted replies."""

import asyncio
import re
from typing import Annotated, Any

from aiohttp import web
from pydantic import BaseModel, StringConstraints

from wozline.audio import g711
from wozline.corpus.memory import remembered_first
from wozline.errors import WozlineError
from wozline.prompts.catalogue import PromptName
from wozline.prompts.studio import version_of
from wozline.protocol.hub import Reply, Speak
from wozline.protocol.hypothesis import Translation
from wozline.protocol.requests import MAX_TEXT_LENGTH, MAX_TURN_SECONDS, Language
from wozline.protocol.stub import ServerUnavailable
from wozline.wizard_ui.console import Console
from wozline.wizard_ui.recordings import send_wav
from wozline.wizard_ui.routes.calls import CallId
from wozline.wizard_ui.routes.suggestions import log_choice
from wozline.wizard_ui.routing import EVERYONE, WIZARDS, Routes, Visit, read_body

Words = Annotated[
    str,
    StringConstraints(min_length=1, max_length=MAX_TEXT_LENGTH, strip_whitespace=True, pattern=r"^[^\x00]*$"),
]

routes = Routes()


class Filled(BaseModel):
    prompt: PromptName
    slots: dict[str, Words] = {}
    suggested: PromptName | None = None  # what was on offer when the prompt was chosen


class Interpreted(BaseModel):
    source: Words
    translation: Words
    engine: Words | None = None


class ToTranslate(BaseModel):
    text: Words
    source: Language
    target: Language


@routes.get("/api/prompts", EVERYONE)
def list_prompts(visit: Visit) -> dict[str, Any]:
    repertoire, fault = visit.console.repertoire()
    return {
        "prompts": [
            {"name": name, "slots": prompt.slots, "version": version_of(prompt)}
            | prompt.model_dump(exclude={"audio"})
            | {"seconds": len(repertoire.catalogue.audio.get(name, b"")) / g711.RATE}
            for name, prompt in repertoire.catalogue.prompts.items()
        ],
        "holding": repertoire.script.trouble.slow,
        "fault": fault,
    }


@routes.post("/api/previews", WIZARDS)
async def preview(visit: Visit, body: Filled) -> web.StreamResponse:
    _text, ulaw = await _voiced(visit.console, body)
    return await send_wav(visit.request, g711.decode(ulaw))


@routes.post("/api/calls/{call}/prompts", WIZARDS)
async def play_filled(visit: Visit, call: CallId, body: Filled) -> None:
    visit.console.hub.require_owner(call, visit.user.name)
    text, ulaw = await _voiced(visit.console, body)
    _speak(visit, Speak(call=call, wizard=visit.user.name, text=text, ulaw=ulaw, prompt=body.prompt))
    log_choice(visit.console.hub, call, visit.user.name, body.prompt, body.suggested)


@routes.post("/api/calls/{call}/replies", WIZARDS)
async def reply(visit: Visit, call: CallId, body: Interpreted) -> None:
    study, wizard = visit.console.study, visit.user.name
    visit.console.hub.require_owner(call, wizard)
    ulaw = await visit.console.server.synthesise(body.translation, study.language)
    origin = Reply(language=study.wizard_language, source=body.source, engine=body.engine)
    _speak(visit, Speak(call=call, wizard=wizard, text=body.translation, ulaw=ulaw, reply=origin))


@routes.post("/api/dictations", WIZARDS)
async def dictate(visit: Visit) -> dict[str, str]:
    """The body is the wizard's own voice, as 8 kHz µ-law. It is not stored."""
    ulaw = await read_body(visit.request, MAX_TURN_SECONDS * g711.RATE)
    heard = await visit.console.server.recognise(ulaw, visit.console.study.wizard_language)
    return {"text": heard.text}


@routes.post("/api/translations", EVERYONE)
async def translate(visit: Visit, body: ToTranslate) -> list[Translation]:
    return list(await translations_of(visit.console, body.text, body.source, body.target))


async def translations_of(console: Console, text: str, source: str, target: str) -> tuple[Translation, ...]:
    """What people validated comes first, and is found even while the server is away."""

    def with_memory(fresh: tuple[Translation, ...]) -> tuple[Translation, ...]:
        with console.corpus.reading() as session:
            return remembered_first(session, text, source, target, fresh)

    if not text:
        return ()
    try:
        return await asyncio.to_thread(with_memory, await console.server.translate(text, source, target))
    except ServerUnavailable:
        if remembered := await asyncio.to_thread(with_memory, ()):
            return remembered
        raise


async def _voiced(console: Console, filled: Filled) -> tuple[str, bytes]:
    repertoire, _fault = await asyncio.to_thread(console.repertoire)
    if not (prompt := repertoire.catalogue.prompts.get(filled.prompt)):
        raise web.HTTPNotFound(text=f'There is no prompt "{filled.prompt}".')
    if not prompt.slots:
        return prompt.text, repertoire.catalogue.audio[filled.prompt]
    if empty := [slot for slot in prompt.slots if slot not in filled.slots]:
        raise WozlineError(f"Fill in {', '.join(empty)} first.")
    text = re.sub(r"\{(\w+)\}", lambda slot: filled.slots[slot[1]], prompt.text)
    return text, await console.server.synthesise(text, console.study.language)


def _speak(visit: Visit, command: Speak) -> None:
    # A longer message would break the link that all of the client's calls share.
    if not 0 < len(command.ulaw) <= MAX_TURN_SECONDS * g711.RATE:
        raise WozlineError(f"This gives no speech, or more than {MAX_TURN_SECONDS} s of it.")
    visit.console.hub.require_owner(command.call, command.wizard)  # Speaking took a while.
    visit.console.hub.command(command)
