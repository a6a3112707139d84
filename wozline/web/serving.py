"""An aiohttp application with safe headers and origin checks, listening where the study says."""

import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from yarl import URL

from wozline.config.address import WebAddress, is_loopback

ADDRESS = web.AppKey("address", WebAddress)
_HEAD_SECONDS = 10  # for the headers of a connection's next request
_STATIC = Path(__file__).parent / "static"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def new_app(address: WebAddress) -> web.Application:
    """It serves the shared browser code under /web/."""
    app = web.Application(middlewares=[_refuse_other_sites])
    app[ADDRESS] = address
    app.on_response_prepare.append(_add_headers)
    app.router.add_static("/web", _STATIC)
    app.router.add_get("/healthz", _alive)
    return app


async def _alive(_request: web.Request) -> web.Response:
    return web.Response(text="ok\n")


@asynccontextmanager
async def listening(app: web.Application, what: str, folder: Path) -> AsyncIterator[str]:
    """Serves while entered, and gives the URL. Certificates are found from `folder`."""
    address = app[ADDRESS]
    tls = address.tls(folder)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, keepalive_timeout=_HEAD_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address.host, address.port, ssl_context=tls).start()
        except OSError as error:
            raise address.cannot_listen(what, error) from None
        yield address.url
    finally:
        await runner.cleanup()


def visitor(request: web.Request) -> str:
    """Whose request this is, for limits. A proxy on a private network is believed about that."""
    peer = request.remote or ""
    forwarded = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, ()))
    with suppress(ValueError):
        if request.app[ADDRESS].public_url and ipaddress.ip_address(peer).is_private:
            return str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
    return peer


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    address = request.app[ADDRESS]
    try:
        host = request.url.host or ""
    except ValueError:
        raise web.HTTPBadRequest(text="The Host header is not a host.") from None
    # Any site can point a name of its own at loopback, and would then count as the same origin.
    if is_loopback(address.host) and not is_loopback(host) and host != URL(address.url).host:
        raise web.HTTPMisdirectedRequest(text="Behind a proxy, set public_url in study.toml.")
    if request.headers.get(hdrs.ORIGIN) not in (None, address.url, f"{request.scheme}://{request.host}"):
        raise web.HTTPForbidden(text="This came from another site. Behind a proxy, set public_url.")
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    # Files are checked at each load, so an upgrade never mixes versions. Data is not kept at all.
    is_file = isinstance(response, web.FileResponse) and not request.path.startswith("/api/")
    response.headers[hdrs.CACHE_CONTROL] = "no-cache" if is_file else "no-store"
