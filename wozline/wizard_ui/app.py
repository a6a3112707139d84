"""The console role: the wizards' pages, their API, and the hub that clients connect to."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from aiohttp import hdrs, web

from wozline.config.address import is_loopback
from wozline.config.secrets import link_secret, require_secret_off_loopback
from wozline.config.study import Study
from wozline.protocol import hub
from wozline.web.serving import listening, new_app
from wozline.web.sockets import accept, new_websocket
from wozline.wizard_ui import sessions
from wozline.wizard_ui.console import CONSOLE, Console
from wozline.wizard_ui.pages import PAGES
from wozline.wizard_ui.routes import monitoring
from wozline.wizard_ui.routing import errors_as_json, is_same_secret, mount

STATIC = Path(__file__).parent / "static"
ROUTES = [
    route
    for routes in (sessions.routes, monitoring.routes, *(routes for page in PAGES for routes in page.routes))
    for route in routes.declared
]

log = logging.getLogger(__name__)


async def run(study: Study, ready: Callable[[], None]) -> None:
    """Serves until it is cancelled."""
    address = study.console
    # Without a shared secret the hub's token is random, so only a short secret is a danger.
    if link_secret():
        require_secret_off_loopback("console", address.host)
    if not is_loopback(address.host) and not address.url.startswith("https:"):
        log.warning("passwords and speech will cross the network unencrypted. Give [console] a certificate.")
    console = Console(study)
    async with listening(build_app(console), "The console", study.folder):
        ready()
        try:
            await asyncio.gather(console.hub.keep_watch(), console.monitor.run())
        finally:
            console.hub.close()


def build_app(console: Console) -> web.Application:
    app = new_app(console.study.console)
    app[CONSOLE] = console
    app.middlewares.insert(0, errors_as_json)
    app.router.add_get("/", _index)
    app.router.add_static("/static", STATIC)
    app.router.add_get(hub.PATH, _client_link)
    app.router.add_get("/readyz", monitoring.readiness)
    app.router.add_get("/metrics", monitoring.metrics)
    app.router.add_post("/api/session", sessions.sign_in)
    mount(app, ROUTES)
    return app


async def _index(_request: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


async def _client_link(request: web.Request) -> web.StreamResponse:
    console = request.app[CONSOLE]
    if not is_same_secret(request.headers.get(hdrs.AUTHORIZATION, ""), f"Bearer {console.hub_token}"):
        raise web.HTTPUnauthorized(text="The hub's token is wrong.")
    websocket = new_websocket(hub.MAX_MESSAGE)
    async with accept(request, websocket) as client:
        await console.hub.serve_client(client)
    return websocket
