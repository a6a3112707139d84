"""Erasing what has been kept for as long as the study may keep it."""

from datetime import timedelta

from sqlalchemy import exists, select

from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call
from wozline.corpus.tables.speakers import Speaker
from wozline.study.erasure import Erased, erase, replay_erasures


def purge(corpus: Corpus) -> list[Erased]:
    """Erase what the ledger names, expired calls, and speakers listed as long ago who have no call left."""
    purged = [replay_erasures(corpus)]
    if days := corpus.study.privacy.retention_days:
        # Whole days expire together, since each erasure rewrites the database and retires models.
        limit = (now() - timedelta(days)).replace(hour=0, minute=0, second=0, microsecond=0)
        called_since = exists().where(Call.speaker_id == Speaker.id, Call.started_at >= limit)
        with corpus.reading() as session:
            calls = session.scalars(select(Call.id).where(Call.started_at < limit)).all()
            speakers = session.scalars(
                select(Speaker.id).where(Speaker.created_at < limit, ~called_since)
            ).all()
        if calls or speakers:
            purged.append(erase(corpus, "the retention period", speakers=speakers, calls=calls))
    return [erased for erased in purged if erased.speakers or erased.calls]
