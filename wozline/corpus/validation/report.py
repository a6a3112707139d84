"""Judgements, and their report against the two limits."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from wozline.corpus.tables.calls import Turn
from wozline.corpus.tables.review import Judgement, Sample
from wozline.corpus.validation.agreement import agreement
from wozline.errors import WozlineError

Fault = Literal["misalignment", "naturalness", "syntax", "meaning"]
FAULTS: tuple[Fault, ...] = get_args(Fault)
LIMIT = 0.05


def judgements(session: Session, sample: int) -> Sequence[Judgement]:
    query = select(Judgement).filter_by(sample_id=sample).order_by(Judgement.language, Judgement.id)
    return session.scalars(query.options(joinedload(Judgement.turn).defer(Turn.hypothesis))).all()


def judge(session: Session, number: int, faults: Collection[Fault], author: str) -> None:
    if (judgement := session.get(Judgement, number)) is None:
        raise WozlineError("This sentence is no longer in the sample.")
    judgement.judge = author
    for fault in FAULTS:
        setattr(judgement, fault, fault in faults)


def report(session: Session, sample: Sample) -> dict[str, Any]:
    """Each language must keep both limits by itself."""
    pairs = judgements(session, sample.id)
    languages = {
        language: _tally([pair for pair in pairs if pair.language == language])
        for language in dict.fromkeys(pair.language for pair in pairs)
    }
    verdicts = {tally["verdict"] for tally in languages.values()} or {"without translations"}
    return {
        **{name: getattr(sample, name) for name in ("id", "seed", "words", "author")},
        "created_at": sample.created_at.isoformat(timespec="seconds"),
        "limit": LIMIT,
        "verdict": next(
            one for one in ("not valid", "unfinished", "valid", "without translations") if one in verdicts
        ),
        "languages": languages,
        "transcription": agreement(session, sample.id),
    }


def _tally(pairs: Sequence[Judgement]) -> dict[str, Any]:
    judged = sum(pair.judge is not None for pair in pairs)
    counts = {fault: sum(getattr(pair, fault) for pair in pairs) for fault in FAULTS}
    errors = counts["misalignment"], sum(counts.values()) - counts["misalignment"]
    # Errors enough for the whole sample fail it before it is judged to the end.
    failed = max(errors) / len(pairs) >= LIMIT
    return {
        "sentences": len(pairs),
        "judged": judged,
        "errors": counts,
        "misalignment_rate": errors[0] / judged if judged else None,
        "translation_rate": errors[1] / judged if judged else None,
        "verdict": "not valid" if failed else "valid" if judged == len(pairs) else "unfinished",
    }
