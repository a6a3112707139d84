"""Signing in and out. Signing in is the only part of the API that is open to all."""

import asyncio
from typing import Any

from aiohttp import web
from pydantic import BaseModel, Field

from wozline.config.translation import DOUBTFUL
from wozline.corpus import accounts
from wozline.errors import WozlineError
from wozline.web.serving import visitor
from wozline.wizard_ui.console import CONSOLE, Console
from wozline.wizard_ui.pages import PAGES
from wozline.wizard_ui.routing import (
    EVERYONE,
    Routes,
    Visit,
    cookie_name,
    csrf_token,
    json_response,
    read_json,
)

routes = Routes()


class Credentials(BaseModel):
    name: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    password: str = ""
    link: str = ""


class NewPassword(BaseModel):
    old: str = ""
    new: str


async def sign_in(request: web.Request) -> web.Response:
    console = request.app[CONSOLE]
    given = Credentials.model_validate(await read_json(request, 4096))
    if given.link:
        token = await asyncio.to_thread(accounts.redeem_link, console.corpus, given.link)
        refusal = "This link was used already, or has expired. Ask an admin for a new one."
    else:
        token = await _try_password(request, given.name, given.password)
        refusal = "The name or the password is wrong."
    if token is None:
        raise web.HTTPUnauthorized(text=refusal)
    return await _signed_in(console, token)


@routes.get("/api/session", EVERYONE)
async def session(visit: Visit) -> dict[str, Any]:
    return _describe(visit.console, visit.user, visit.token)


@routes.route("DELETE", "/api/session", EVERYONE)
def sign_out(visit: Visit) -> web.Response:
    accounts.sign_out(visit.console.corpus, visit.token)
    response = json_response(None)
    response.del_cookie(cookie_name(visit.console))
    return response


@routes.post("/api/session/password", EVERYONE)
async def choose_password(visit: Visit, body: NewPassword) -> web.Response:
    corpus, name = visit.console.corpus, visit.user.name
    if not visit.user.came_by_link and not await _try_password(visit.request, name, body.old):
        raise WozlineError("The current password is wrong.")
    await asyncio.to_thread(accounts.set_password, corpus, name, body.new)
    token = await asyncio.to_thread(accounts.sign_in, corpus, name, body.new)
    return await _signed_in(visit.console, token or "")


async def _try_password(request: web.Request, name: str, password: str) -> str | None:
    console, name = request.app[CONSOLE], accounts.canonical(name)
    console.attempts.begin(visitor(request), name)
    if token := await asyncio.to_thread(accounts.sign_in, console.corpus, name, password):
        console.attempts.succeeded(name)
    return token


async def _signed_in(console: Console, token: str) -> web.Response:
    user = await asyncio.to_thread(accounts.identify, console.corpus, token)
    if user is None:
        raise web.HTTPUnauthorized(text="Sign in again.")
    response = json_response(_describe(console, user, token))
    response.set_cookie(
        cookie_name(console),
        token,
        max_age=int(accounts.SESSION_LIFE.total_seconds()),
        httponly=True,
        samesite="Strict",
        secure=console.study.console.url.startswith("https:"),
    )
    return response


def _describe(console: Console, user: accounts.User, token: str) -> dict[str, Any]:
    study = console.study
    return {
        "user": user,
        "csrf": csrf_token(token),
        "pages": [
            {"name": page.name, "title": page.title, "icon": page.icon}
            for page in PAGES
            if user.role in page.roles
        ],
        "study": {
            **study.model_dump(include={"name", "language", "translate_to", "wizard_language", "mode"}),
            "doubtful": DOUBTFUL,
            "hold_seconds": study.calls.hold_seconds,
            "sip": study.sip.uri,
            "phone": study.phone.url if study.phone.enabled else None,
        },
    }
