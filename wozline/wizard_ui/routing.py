"""How the console's API is declared. A route cannot be written without saying who may use it."""

import asyncio
import hashlib
import hmac
import inspect
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from aiohttp import web
from pydantic import ValidationError, create_model
from pydantic_core import from_json, to_json
from sqlalchemy.exc import OperationalError

from wozline.config.section import describe
from wozline.corpus import accounts
from wozline.corpus.accounts import ROLES, Role, User
from wozline.errors import WozlineError
from wozline.protocol.stub import ServerUnavailable
from wozline.wizard_ui.console import CONSOLE, Console

Roles = tuple[Role, ...]
ADMINS: Roles = ("admin",)
WIZARDS: Roles = ("admin", "wizard")
EVERYONE: Roles = ROLES

MAX_JSON = 2**20
_UPLOAD_SECONDS = 60

F = TypeVar("F", bound=Callable[..., Any])
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Visit:
    """A request by somebody who is signed in and has one of its route's roles."""

    request: web.Request
    console: Console
    user: User
    token: str


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    roles: Roles
    handler: Callable[..., Any]
    max_json: int


class Routes:
    """Decorates handlers.

    A handler takes a `Visit`. Its other parameters are checked against their annotations, and come
    from the path, from the query or, for `body`, from JSON. It returns a response, or anything that
    can be JSON. A plain function runs in a thread, so it may use the database but not the hub.
    """

    def __init__(self) -> None:
        self.declared: list[Route] = []

    def get(self, path: str, roles: Roles) -> Callable[[F], F]:
        return self.route("GET", path, roles)

    def post(self, path: str, roles: Roles) -> Callable[[F], F]:
        return self.route("POST", path, roles)

    def route(self, method: str, path: str, roles: Roles, max_json: int = MAX_JSON) -> Callable[[F], F]:
        def declare(handler: F) -> F:
            self.declared.append(Route(method, path, roles, handler, max_json))
            return handler

        return declare


def mount(app: web.Application, routes: Iterable[Route]) -> None:
    for route in routes:
        app.router.add_route(route.method, route.path, _guarded(route))


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(body=to_json(value), status=status, content_type="application/json")


def cookie_name(console: Console) -> str:
    # Browsers share cookies between ports, and one machine may run two studies.
    return f"wozline-{console.study.console.port}"


def csrf_token(token: str) -> str:
    return hashlib.sha256(f"csrf {token}".encode(errors="replace")).hexdigest()


def is_same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


async def read_body(request: web.Request, limit: int) -> bytes:
    too_large = web.HTTPRequestEntityTooLarge(limit, text=f"This is over the limit of {limit:,} bytes.")
    if (request.content_length or 0) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.content.iter_chunked(2**16):
                body += chunk
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout(text="The request did not arrive whole.") from None
    return bytes(body)


async def read_json(request: web.Request, limit: int) -> Any:
    try:
        return from_json(await read_body(request, limit))
    except ValueError as error:
        raise WozlineError(f"The request is not JSON: {error}") from None


@web.middleware
async def errors_as_json(request: web.Request, handler: Any) -> web.StreamResponse:
    try:
        response: web.StreamResponse = await handler(request)
    except ValidationError as error:
        return json_response({"error": " ".join(describe(error))[:500]}, 400)
    except ServerUnavailable as error:
        return json_response({"error": "The speech server is away or busy.", "cause": str(error)}, 503)
    except OperationalError as error:
        log.warning("a request fails for want of the database: %s", error.orig)
        return json_response({"error": "The database is away or busy, so nothing was saved. Try again."}, 503)
    except WozlineError as error:
        return json_response({"error": str(error)}, 400)
    except web.HTTPError as error:
        response = json_response({"error": error.text}, error.status)
        response.headers.update({key: value for key, value in error.headers.items() if key != "Content-Type"})
    return response


def _guarded(route: Route) -> Callable[[web.Request], Any]:
    _visit, *parameters = inspect.signature(route.handler).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    signature = create_model("Arguments", **fields)

    async def handle(request: web.Request) -> web.StreamResponse:
        visit = await _admit(request, route.roles)
        given = {**request.query, **request.match_info}
        if "body" in fields:
            given["body"] = await read_json(request, route.max_json)
        arguments = dict(signature.model_validate(given))
        if inspect.iscoroutinefunction(route.handler):
            result = await route.handler(visit, **arguments)
        else:
            result = await asyncio.to_thread(route.handler, visit, **arguments)
        return result if isinstance(result, web.StreamResponse) else json_response(result)

    return handle


async def _admit(request: web.Request, roles: Roles) -> Visit:
    console = request.app[CONSOLE]
    token = request.cookies.get(cookie_name(console), "")
    user = await asyncio.to_thread(accounts.identify, console.corpus, token) if token else None
    if user is None:
        raise web.HTTPUnauthorized(text="Sign in first.")
    if user.role not in roles:
        raise web.HTTPForbidden(text=f"This is not open to the role {user.role}.")
    if request.method != "GET" or "Sec-WebSocket-Key" in request.headers:
        # A page cannot set a WebSocket's headers, but it can name a subprotocol.
        shown = request.headers.get("X-CSRF-Token") or request.headers.get("Sec-WebSocket-Protocol", "")
        if not is_same_secret(shown, csrf_token(token)):
            raise web.HTTPForbidden(text="The CSRF token is missing or old. Reload the page.")
    return Visit(request, console, user, token)
