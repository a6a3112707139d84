"""A wizard's WebSocket: live calls come down it, and key presses go up."""

import asyncio
import contextlib
from typing import Annotated, Literal

from aiohttp import WSCloseCode, web
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from sqlalchemy.exc import SQLAlchemyError

from wozline.corpus import accounts
from wozline.prompts.catalogue import PromptName
from wozline.protocol.hub import COMMAND, Acted, PlayPrompt, Transfer
from wozline.web.sockets import Allowance, accept, new_websocket
from wozline.wizard_ui.hub import Desk, Hub
from wozline.wizard_ui.routes.suggestions import log_choice
from wozline.wizard_ui.routing import WIZARDS, Routes, Visit, csrf_token

SIGNED_OUT = 4401
_MAX_MESSAGE = 4096
_RECHECK_SECONDS = 2

routes = Routes()


class Beat(BaseModel):
    kind: Literal["beat"]
    holding: list[str]  # the calls that this tab runs


class Watch(BaseModel):
    kind: Literal["watch"]
    call: str | None


class Order(BaseModel):
    """A command for the call's client. The session says which wizard gives it."""

    kind: Literal["take", "release", "transfer", "play", "repeat", "stop", "hang-up"]
    call: str
    prompt: str | None = None
    suggested: PromptName | None = None  # what was on offer when the prompt was chosen
    to: str | None = None


_MESSAGE: TypeAdapter[Beat | Watch | Order] = TypeAdapter(
    Annotated[Beat | Watch | Order, Field(discriminator="kind")]
)


@routes.get("/api/live", WIZARDS)
async def live(visit: Visit) -> web.WebSocketResponse:
    hub = visit.console.hub
    websocket = new_websocket(_MAX_MESSAGE, csrf_token(visit.token))
    # A tab that thaws answers all the beats that it missed at once.
    async with accept(visit.request, websocket, Allowance(rate=30, burst=300)) as socket:
        desk = Desk(visit.user.name, socket)
        hub.join(desk)
        guard = asyncio.create_task(_close_when_signed_out(visit, desk))
        try:
            async for message in socket:
                _obey(hub, desk, _MESSAGE.validate_json(message))
        except ValidationError:
            socket.close(WSCloseCode.POLICY_VIOLATION, "unknown message")
        finally:
            guard.cancel()
            hub.leave(desk)
    return websocket


def _obey(hub: Hub, desk: Desk, message: Beat | Watch | Order) -> None:
    match message:
        case Beat():
            hub.attend(desk, message.holding)
        case Watch():
            if message.call and message.call != desk.watching:
                hub.command(Acted(call=message.call, wizard=desk.wizard, action="listen"))
            hub.watch(desk, message.call)
        case Order():
            command = COMMAND.validate_python({**message.model_dump(), "wizard": desk.wizard})
            if isinstance(command, Transfer) and command.to not in hub.wizards():
                desk.tell("refused", error=f"{command.to} is not at a console.")
            else:
                hub.command(command)
            if isinstance(command, PlayPrompt):
                log_choice(hub, command.call, desk.wizard, command.prompt, message.suggested)


async def _close_when_signed_out(visit: Visit, desk: Desk) -> None:
    """The database is asked, since a command in another process can revoke a session too."""
    code: int = WSCloseCode.TRY_AGAIN_LATER
    try:
        user: accounts.User | None = visit.user
        while user and user.role in WIZARDS:
            await asyncio.sleep(_RECHECK_SECONDS)
            with contextlib.suppress(
                SQLAlchemyError
            ):  # A database that is away must not cost a wizard the call.
                user = await asyncio.to_thread(accounts.identify, visit.console.corpus, visit.token)
        code = SIGNED_OUT
    finally:
        desk.socket.close(code)
