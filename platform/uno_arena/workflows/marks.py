"""Works out every student's mark in a grading run. Only the staff's decisions are stored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League
from uno_arena.tournaments.marking import is_close, is_met
from uno_arena.tournaments.models import Adjustment, Criterion, Tournament
from uno_arena.tournaments.standings import standings_of
from uno_arena.workflows.participants import Participant, participants


@dataclass(frozen=True, slots=True)
class Attempt:
    """How an entry did on one line of the scheme."""

    criterion: Criterion
    baseline: Version
    rate: WinRate

    @property
    def met(self) -> bool:
        return is_met(self.criterion, self.rate)

    @property
    def close(self) -> bool:
        return is_close(self.criterion, self.rate)


@dataclass(frozen=True, slots=True)
class Mark:
    person: Participant
    attempts: Sequence[Attempt]
    days_late: int
    penalty: int  #: The percentage lost.
    override: Decimal | None
    comment: str

    @property
    def earned(self) -> Decimal:
        return sum((each.criterion.points for each in self.attempts if each.met), Decimal(0))

    @property
    def worked_out(self) -> Decimal:
        kept = self.earned * (100 - self.penalty) / 100
        return kept.quantize(Decimal("0.01"), ROUND_HALF_UP)

    @property
    def mark(self) -> Decimal:
        return self.worked_out if self.override is None else self.override

    @property
    def close(self) -> bool:
        """Whether luck could have changed it."""
        return self.override is None and any(each.close for each in self.attempts)


@dataclass(frozen=True)
class Marks:
    run: Tournament
    scheme: Sequence[tuple[Criterion, Version]]  #: Each line with its baseline.
    rows: Sequence[Mark]  #: In the roster's order, with those who handed in nothing.

    @property
    def possible(self) -> Decimal:
        return sum((criterion.points for criterion, _ in self.scheme), Decimal(0))

    def of(self, user: User) -> Mark | None:
        return next((row for row in self.rows if row.person.user == user), None)


def marks_of(run: Tournament) -> Marks:
    """The caller has checked who may see them."""
    standings = standings_of(run)
    scheme = [(each, standings.baselines[each.baseline]) for each in run.criteria.all()]
    against = {row.version.pk: row.against for row in standings.rows}
    adjustments = {each.user_id: each for each in run.adjustments.all()}
    rows = []
    for person in participants(run.league, standings.entries):
        rates = against[person.entry.pk] if person.entry else [WinRate()] * run.rounds
        adjustment = adjustments.get(person.user.pk if person.user else 0, Adjustment())
        days = _days_late(run.league, person)
        rows.append(
            Mark(
                person,
                [Attempt(each, baseline, rates[each.baseline]) for each, baseline in scheme],
                days,
                min(days * run.league.late_penalty, 100),
                adjustment.mark,
                adjustment.comment,
            )
        )
    return Marks(run, scheme, rows)


def _days_late(league: League, person: Participant) -> int:
    """The days begun between the student's deadline and their entry's upload."""
    if person.entry is None or league.closes_at is None:
        return 0
    deadline = max(league.closes_at, person.extension or league.closes_at)
    return max(math.ceil((person.entry.received_at - deadline) / timedelta(days=1)), 0)
