"""John Brooke's System Usability Scale, which a speaker answers once, on their page."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Answer

SUS = "sus"
QUESTIONS = range(1, 11)
SCORES = range(1, 6)


def has_answered(session: Session, speaker: str) -> bool:
    return session.scalar(select(Answer.id).filter_by(questionnaire=SUS, speaker_id=speaker)) is not None


def store_answers(session: Session, speaker: str, answers: Mapping[int, int]) -> None:
    """The first answers stand, since the debrief that follows them would colour a second try."""
    if not has_answered(session, speaker):
        session.add_all(
            Answer(questionnaire=SUS, speaker_id=speaker, question=str(question), score=answers[question])
            for question in QUESTIONS
        )


def sus_score(answers: Mapping[int, int]) -> float:
    """From 0 to 100. Odd statements praise the system, and even ones fault it."""
    return 2.5 * sum(answers[number] - 1 if number % 2 else 5 - answers[number] for number in QUESTIONS)
