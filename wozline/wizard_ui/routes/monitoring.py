"""Alarms for the console's pages, and the addresses that monitoring systems ask."""

import os

from aiohttp import hdrs, web
from prometheus_client import CONTENT_TYPE_LATEST

from wozline.config.address import is_loopback
from wozline.wizard_ui.console import CONSOLE
from wozline.wizard_ui.monitoring.alarms import Alarm
from wozline.wizard_ui.routing import WIZARDS, Routes, Visit, is_same_secret

METRICS_TOKEN = "WOZLINE_METRICS_TOKEN"

routes = Routes()


@routes.get("/api/alarms", WIZARDS)
async def alarms(visit: Visit) -> list[Alarm]:
    return list(visit.console.monitor.alarms.raised.values())


async def readiness(request: web.Request) -> web.Response:
    """Whether a call placed now would be answered."""
    clients = request.app[CONSOLE].hub.statuses.values()
    if any(client.room > 0 and client.registered is not False for client in clients):
        return web.Response(text="ready\n")
    return web.Response(text="no client would take a call\n", status=503)


async def metrics(request: web.Request) -> web.Response:
    console = request.app[CONSOLE]
    address = console.study.console
    if token := os.environ.get(METRICS_TOKEN):
        if not is_same_secret(request.headers.get(hdrs.AUTHORIZATION, ""), f"Bearer {token}"):
            raise web.HTTPUnauthorized(text=f"Send {METRICS_TOKEN} as a bearer token.")
    elif address.public_url or not is_loopback(address.host):
        raise web.HTTPForbidden(text=f"Other machines can reach this console, so set {METRICS_TOKEN}.")
    return web.Response(body=console.monitor.metrics.page(), headers={hdrs.CONTENT_TYPE: CONTENT_TYPE_LATEST})
