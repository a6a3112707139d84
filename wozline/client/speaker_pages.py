"""Speakers' personal pages. The token in a page's link is all that opens it."""

import asyncio
import functools
import logging
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from sqlalchemy.exc import SQLAlchemyError

from wozline.config.study import Study
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError
from wozline.study import questionnaire
from wozline.study.assignment import deal_to, has_sheet
from wozline.study.sheets import PAGE_PATH, Sheets
from wozline.study.speakers import speaker_by_token
from wozline.web.sockets import Allowance

_PATH = PAGE_PATH.format(token=r"{token:[A-Za-z0-9_-]{1,128}}")
_SCORES = {str(score): score for score in questionnaire.SCORES}

log = logging.getLogger(__name__)


class SpeakerPages:
    def __init__(self, study: Study) -> None:
        self._study = study
        # This process carries live calls, which no number of visits may slow down.
        self._worker = ThreadPoolExecutor(1, "speaker-pages")
        self._allowance = Allowance(rate=20, burst=100)

    def routes(self) -> list[web.RouteDef]:
        return [web.get(_PATH, self._visit), web.post(_PATH, self._visit)]

    @functools.cached_property
    def _corpus(self) -> Corpus:
        """Opened at the first visit, since the client must start with no database."""
        return Corpus(self._study)

    async def _visit(self, request: web.Request) -> web.Response:
        if not self._allowance.spend():
            raise web.HTTPTooManyRequests(text="The station is busy. Please try again in a moment.")
        answers = await _read_answers(request) if request.method == "POST" else None
        try:
            page = await asyncio.get_running_loop().run_in_executor(
                self._worker, self._page, request.match_info["token"], answers
            )
        except (WozlineError, SQLAlchemyError) as error:
            log.warning("a speaker's page cannot be shown: %s", error)
            raise web.HTTPServiceUnavailable(
                text="This page cannot be shown now. Please try later."
            ) from None
        if page is None:
            raise web.HTTPNotFound(text="This link is not known. Please check it against your sheet.")
        if answers:
            raise web.HTTPSeeOther(request.path)
        return web.Response(text=page, content_type="text/html")

    def _page(self, token: str, answers: dict[int, int] | None) -> str | None:
        with self._corpus.reading() as session:
            speaker = speaker_by_token(session, token)
            if speaker is None:
                return None
            if answers or not has_sheet(session, speaker.id):
                with self._corpus.writing() as writing:
                    deal_to(writing, self._study, speaker.id)
                    if answers:
                        questionnaire.store_answers(writing, speaker.id, answers)
                session.rollback()
            return Sheets(self._study).page(session, speaker)


async def _read_answers(request: web.Request) -> dict[int, int]:
    try:
        form = await request.clone(client_max_size=1024).post()
        return {question: _SCORES[str(form[str(question)])] for question in questionnaire.QUESTIONS}
    except (LookupError, ValueError):
        raise web.HTTPBadRequest(text="Each of the ten statements needs a score from 1 to 5.") from None
