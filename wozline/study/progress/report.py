"""The dashboard's parts by name, for the console and the command line alike."""

from collections.abc import Callable
from typing import Any

from sqlalchemy.orm import Session

from wozline.config.study import Study
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.dialog.script import load_script
from wozline.study.progress import quality, variety
from wozline.study.progress.amounts import amounts
from wozline.study.progress.overnight import overnight
from wozline.study.progress.scope import Scope
from wozline.study.usability import usability

PARTS: dict[str, Callable[[Session, Scope, Study], Any]] = {
    "amounts": lambda session, scope, study: amounts(session, scope, study.quotas),
    "overnight": lambda session, scope, study: overnight(session, scope, study.schedule, now()),
    "subtasks": variety.subtasks,
    "vocabulary": lambda session, scope, _: variety.vocabulary(session, scope),
    "corrections": lambda session, scope, _: quality.corrections(session, scope),
    "responses": lambda session, scope, _: quality.response_times(session, scope),
    "suggestions": lambda session, scope, _: quality.suggestions(session, scope),
    "audio": lambda session, scope, _: quality.bad_audio(session, scope),
    "usability": lambda session, scope, study: usability(session, scope, load_script(study.folder, None)),
}


def report(corpus: Corpus, scope: Scope, part: str) -> Any:
    with corpus.reading() as session:
        scope.check(session)
        return PARTS[part](session, scope, corpus.study)
