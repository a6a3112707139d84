"""Recognising a whole corpus again, usually with a larger model."""

import asyncio
import secrets
from collections.abc import Callable

from sqlalchemy import select

from wozline.config.address import LOOPBACK
from wozline.config.study import Study
from wozline.corpus import backlog
from wozline.corpus.memory import with_memory
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Call, Turn
from wozline.errors import WozlineError
from wozline.machine import CORES
from wozline.protocol.stub import ServerStub, ServerUnavailable
from wozline.server.service import serving


async def recognise_corpus(study: Study, on_progress: Callable[[int, int], None]) -> list[str]:
    """Returns the turns that the server refused. Each is stored when done, so a second run resumes."""
    corpus = Corpus(study)
    wanted = _heard_by_another_model(corpus)
    remaining, refused, done = iter(wanted), [], 0
    on_progress(0, len(wanted))
    if not wanted:
        return []

    async def work(server: ServerStub) -> None:
        nonlocal done
        for turn_id in remaining:
            if turn := backlog.load(corpus, turn_id):
                try:
                    heard = await server.recognise(
                        turn.ulaw, turn.language, study.translate_to, "backlog", word_times=True
                    )
                except ServerUnavailable:
                    raise
                except WozlineError as error:
                    refused.append(f"Turn {turn.number} of call {turn.call}: {error}")
                else:
                    backlog.complete(
                        corpus, turn, with_memory(corpus, heard, turn.language, study.translate_to)
                    )
            done += 1
            on_progress(done, len(wanted))

    secret = secrets.token_hex()
    async with serving(study, LOOPBACK, 0, secret) as port:
        workers = study.recognition.threads or CORES
        await asyncio.gather(*(work(ServerStub(LOOPBACK, port, secret)) for _ in range(workers)))
    return refused


def _heard_by_another_model(corpus: Corpus) -> list[int]:
    model = Turn.hypothesis["model"].as_string()
    query = (
        select(Turn.id)
        .join(Call)
        .where(
            Call.status != "live",
            Turn.track == "caller",
            model.is_distinct_from(corpus.study.recognition.model),
        )
        .order_by(Turn.id)
    )
    with corpus.reading() as session:
        return list(session.scalars(query))
