"""The client's own HTTP port, which faces the public."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

from aiohttp import web

from wozline.client.lines.line import Switchboard
from wozline.config.study import Study
from wozline.web.serving import listening, new_app

STATIC = Path(__file__).parent / "static"


class WebLine(Protocol):
    def routes(self, switchboard: Switchboard) -> list[web.RouteDef]: ...


class PublicSite:
    """Opens as one line all those that arrive over HTTP."""

    def __init__(self, study: Study, lines: Sequence[WebLine]) -> None:
        self._study = study
        self._lines = lines

    def open(self, switchboard: Switchboard) -> AbstractAsyncContextManager[str]:
        app = new_app(self._study.phone)
        app.router.add_static("/static", STATIC)
        for line in self._lines:
            app.add_routes(line.routes(switchboard))
        return listening(app, "The browser phone", self._study.folder)
