"""What staff decide about a grading run's marks: the scheme, adjustments, more games, release."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import lock_league
from uno_arena.matches.models import Match
from uno_arena.tournaments.models import Adjustment, Criterion, Duel, Tournament
from uno_arena.tournaments.standings import standings_of

MAX_CRITERIA = 30


class Target(NamedTuple):
    """A line of a scheme: points for winning at least this percentage against a baseline."""

    baseline: int
    win_percent: Decimal
    points: Decimal


def is_met(criterion: Criterion, rate: WinRate) -> bool:
    return rate.games > 0 and 100 * rate.wins >= criterion.win_percent * rate.games


def is_close(criterion: Criterion, rate: WinRate) -> bool:
    """Whether other deals might well have put the win rate on the other side of the line."""
    low, high = rate.interval
    return rate.games > 0 and low < criterion.win_percent / 100 < high


@transaction.atomic
def set_scheme(actor: User, run: Tournament, targets: Sequence[Target]) -> None:
    _lock(actor, run)
    if len(targets) > MAX_CRITERIA:
        raise InvalidError(f"A scheme has at most {MAX_CRITERIA} lines.")
    criteria = [Criterion(tournament=run, **target._asdict()) for target in targets]
    for criterion in criteria:
        check_fields(criterion, "tournament")
        if criterion.baseline >= run.rounds:
            raise InvalidError("Choose one of this run's baselines.", field="baseline")
    run.criteria.all().delete()
    Criterion.objects.bulk_create(criteria)


@transaction.atomic
def adjust(
    actor: User, run: Tournament, users: Iterable[User], mark: Decimal | None, comment: str
) -> None:
    """Give these students a comment, and a mark in place of the one worked out, unless None."""
    _lock(actor, run)
    comment = storable(comment).strip()
    check_fields(Adjustment(mark=mark, comment=comment), "tournament", "user")
    for user in users:
        run.adjustments.update_or_create(user=user, defaults={"mark": mark, "comment": comment})


@transaction.atomic
def play_close_calls(actor: User, run: Tournament) -> int:
    """Play the run's games again, on new deals, wherever luck could change a mark.

    Return how many duels that adds. Their games count together with the earlier ones.
    """
    _lock(actor, run)
    if run.status != Tournament.Status.FINISHED or run.released_at:
        raise ConflictError("More games need a run that has finished, and is not released.")
    criteria = list(run.criteria.all())
    close = {
        (row.seed, criterion.baseline)
        for row in standings_of(run).rows
        for criterion in criteria
        if is_close(criterion, row.against[criterion.baseline])
    }
    if not close:
        raise ConflictError("No mark is close enough for more games to change it.")
    # A duel's table also says which set of deals it has: see `Duel.table`.
    start = (run.duels.aggregate(last=Max("table"))["last"] // run.size + 1) * run.size
    Duel.objects.bulk_create(
        Duel(
            tournament=run,
            stage="main",
            round=baseline,
            table=start + entry,
            first=entry,
            second=run.size + baseline,
        )
        for entry, baseline in sorted(close)
    )
    run.status, run.ended_at = Tournament.Status.RUNNING, None
    run.save(update_fields=["status", "ended_at"])
    return len(close)


@transaction.atomic
def set_released(actor: User, run: Tournament, *, released: bool) -> None:
    """Show each student their own result and matches, or hide them again."""
    _lock(actor, run)
    if released and run.status != Tournament.Status.FINISHED:
        raise ConflictError("Marks can be released once the run has finished.")
    run.released_at = (run.released_at or timezone.now()) if released else None
    run.save(update_fields=["released_at"])
    Match.objects.filter(sitting__duel__tournament=run).update(released=released)


def _lock(actor: User, run: Tournament) -> None:
    require_staff(actor, run.league)
    lock_league(run.league_id)
    run.refresh_from_db()
    if not run.is_grading:
        raise ConflictError("Only a grading run has marks.")
