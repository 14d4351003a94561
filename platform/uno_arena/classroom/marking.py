"""What staff decide about a grading run's marks: the scheme, overrides, and the release.

`seen` is as for `history.changing_marks`.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.classroom.history import changing_marks
from uno_arena.classroom.models import Criterion, Mark
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat
from uno_arena.tournaments.models import Tournament

MAX_CRITERIA = 30
LONGEST_REASON = 500


class Target(NamedTuple):
    """A line of a scheme: points for winning at least this percentage against a baseline."""

    baseline: int
    win_percent: Decimal
    points: Decimal


@transaction.atomic
def set_scheme(
    actor: User, run: Tournament, targets: Sequence[Target], *, seen: str | None = None
) -> None:
    """Mark the stored results by these lines, and by the league's present late penalty."""
    league = lock_run(actor, run)
    if len(targets) > MAX_CRITERIA:
        raise InvalidError(f"A scheme has at most {MAX_CRITERIA} lines.")
    scheme = [Criterion(tournament=run, **target._asdict()) for target in targets]
    for criterion in scheme:
        check_fields(criterion, "tournament")
        if criterion.baseline >= run.rounds:
            raise InvalidError("Choose one of this run's baselines.", field="baseline")
    run.criteria.all().delete()
    Criterion.objects.bulk_create(scheme)
    marks = run.marks.order_by("pk")
    with changing_marks(marks, actor, "A new scheme.", seen):
        for mark in marks:
            mark.score(scheme)
            mark.set_lateness(mark.days_late, league)


@transaction.atomic
def adjust(
    actor: User,
    run: Tournament,
    users: Iterable[User],
    override: Decimal | None,
    comment: str,
    *,
    reason: str = "",
    force: bool = False,
    seen: str | None = None,
) -> None:
    """Give these students a comment, and a mark in place of the one worked out, unless None.

    A mark above the scheme's total needs `force`, or that staff have `seen` a warning.
    """
    lock_run(actor, run)
    comment = storable(comment).strip()
    check_fields(Mark(override=override, comment=comment), "run", "user")
    marks = [run.marks.get_or_create(user=user)[0] for user in users]
    possible, warning = run.criteria.aggregate(total=Sum("points"))["total"], ""
    is_new = any(mark.override != override for mark in marks)
    if possible and override and override > possible and is_new and not force:
        warning = f"{override.normalize():f} is more than the scheme's {possible.normalize():f}."
        if seen is None:
            raise InvalidError(f"{warning} To give it anyway, send `force` as true.", field="mark")
    usual = "The override was removed." if override is None else "An override."
    with changing_marks(marks, actor, reason.strip() or usual, seen, warning=warning):
        for mark in marks:
            mark.override, mark.comment = override, comment


@transaction.atomic
def set_released(actor: User, run: Tournament, *, released: bool) -> None:
    """Show each student their own mark and matches, or hide them again."""
    lock_run(actor, run)
    if released and run.status != Tournament.Status.FINISHED:
        raise ConflictError("Marks can be released once the run has finished.")
    run.released_at = (run.released_at or timezone.now()) if released else None
    run.save(update_fields=["released_at"])
    show_matches(run)


def show_matches(run: Tournament) -> None:
    """Let each student read just the matches that their mark rests on, while it is released."""
    readers = Match.readers.through.objects
    readers.filter(match__sitting__duel__tournament=run).delete()
    if run.released_at:
        # A grading run seats the entry first.
        seats = Seat.objects.filter(position=0, match__sitting__duel__tournament=run)
        graded = seats.filter(version__marks__run=run, match__status=Match.Status.FINISHED)
        rows = graded.values("match_id", user_id=F("version__marks__user"))
        readers.bulk_create(readers.model(**row) for row in rows)


def lock_run(actor: User, run: Tournament) -> League:
    """Check that the actor may mark this run. Then lock its league, and reload both."""
    require_staff(actor, run.league)
    league = lock_league(run.league_id)
    run.refresh_from_db()
    run.league = league
    if not run.is_grading:
        raise ConflictError("Only a grading run has marks.")
    return league
