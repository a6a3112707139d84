"""The client's own HTTP port, which faces the public."""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from aiohttp import web

from wozline.config.study import Study
from wozline.web.serving import listening, new_app

STATIC = Path(__file__).parent / "static"


def public_site(study: Study, routes: Iterable[web.AbstractRouteDef]) -> AbstractAsyncContextManager[str]:
    """Serves the routes while entered, and gives the site's URL."""
    app = new_app(study.phone)
    app.router.add_static("/static", STATIC)
    app.add_routes(routes)
    return listening(app, "The browser phone", study.folder)
