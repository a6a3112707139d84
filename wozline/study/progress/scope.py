"""Which calls a report is about."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select
from sqlalchemy.orm import Session

from wozline.corpus.tables.calls import Call, Round
from wozline.corpus.tables.tallies import Tally
from wozline.errors import WozlineError, did_you_mean

GAPS = 0.02  # of a call's track
FAULTS = {"clipped": Tally.clipped > 0, "quiet": Tally.quiet > 0, "gaps": Tally.missing > GAPS}
BAD_AUDIO = or_(*FAULTS.values())


@dataclass(frozen=True)
class Scope:
    """Synthetic calls are in none."""

    round: str = ""
    pilot: bool = False

    def check(self, session: Session) -> None:
        if self.round and self.round not in (names := round_names(session)):
            raise WozlineError(f'There is no round "{self.round}".{did_you_mean(self.round, names)}')

    def attempts(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """Every call, however it went."""
        return select(*columns).select_from(Call).join(Tally).where(*self._conditions())

    def collected(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """The calls in which the caller had a turn, which nobody has before consent."""
        return self.attempts(*columns).where(Tally.turns > 0)

    def _conditions(self) -> list[ColumnElement[bool]]:
        conditions: list[ColumnElement[bool]] = [~Call.synthetic]
        if self.round:
            conditions.append(Call.round == self.round)
        if not self.pilot:
            # Whoever asks for a pilot round wants its calls.
            conditions.append(~Call.pilot | select(Round).filter_by(name=self.round, pilot=True).exists())
        return conditions


def round_names(session: Session) -> list[str]:
    return list(session.scalars(select(Round.name).order_by(Round.started_at)))


def count_if(condition: Any) -> ColumnElement[int]:
    return func.count().filter(condition)


def total(column: Any) -> ColumnElement[Any]:
    return func.coalesce(func.sum(column), 0)
