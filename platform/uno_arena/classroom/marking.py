"""What staff decide about a grading run's marks: points by hand, overrides and the release.

`seen` is as for `history.changing_marks`.
"""

from collections.abc import Collection, Mapping
from decimal import Decimal

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.classroom.history import changing_marks, marks_changed
from uno_arena.classroom.marks import scheme_of
from uno_arena.classroom.models import Mark
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import marked_by, require_role, require_teacher
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat
from uno_arena.tournaments.models import Tournament

LONGEST_REASON = 500


@transaction.atomic
def adjust(
    actor: User,
    run: Tournament,
    users: Collection[User],
    override: Decimal | None,
    comment: str,
    *,
    by_hand: Mapping[str, Decimal | None] | None = None,
    reason: str = "",
    force: bool = False,
    seen: str | None = None,
) -> None:
    """Give these students a comment, and a mark in place of the one worked out, unless None.

    `by_hand` has points for some lines that are marked by hand, by title, or None to take them
    back. A mark above the scheme's total needs `force`, or that staff have `seen` a warning.
    """
    lock_run(actor, run, users)
    scheme, by_hand = scheme_of(run), by_hand or {}
    most = {line.title: line.points for line in scheme.by_hand}
    for title, points in by_hand.items():
        if title not in most:
            raise InvalidError(f'The scheme has no line called "{storable(title)}".')
        if points is not None and not 0 <= points <= most[title]:
            raise InvalidError(f'Give from 0 to {most[title].normalize():f} points for "{title}".')
    comment = storable(comment).strip()
    check_fields(Mark(override=override, comment=comment), "run", "user")
    marks = [run.marks.get_or_create(user=user)[0] for user in users]
    possible, warning = scheme.possible, ""
    is_new = any(mark.override != override for mark in marks)
    if possible and override and override > possible and is_new and not force:
        warning = f"{override.normalize():f} is more than the scheme's {possible.normalize():f}."
        if seen is None:
            raise InvalidError(f"{warning} To give it anyway, send `force` as true.", field="mark")
    usual = "The override was removed." if override is None else "An override."
    usual = usual if is_new else "Marked by hand."
    with changing_marks(marks, actor, reason.strip() or usual, seen, warning=warning):
        for mark in marks:
            mark.override, mark.comment = override, comment
            given = {title: None if p is None else f"{p:.2f}" for title, p in by_hand.items()}
            mark.by_hand = {title: p for title, p in (mark.by_hand | given).items() if p}
            mark.score(scheme.lines)


@transaction.atomic
def set_released(actor: User, run: Tournament, *, released: bool) -> None:
    """Show each student their own mark and matches, or hide them again."""
    require_teacher(actor, lock_run(actor, run))
    if released and run.status != Tournament.Status.FINISHED:
        raise ConflictError("Marks can be released once the run has finished.")
    run.released_at = (run.released_at or timezone.now()) if released else None
    run.save(update_fields=["released_at"])
    show_matches(run)
    marks_changed.send(Mark, cohort=run.league.cohort_id)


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


def lock_run(actor: User, run: Tournament, students: Collection[User] = ()) -> League:
    """Check that the actor may mark these students. Then lock the run's league, and reload both."""
    require_role(actor, run.league)
    ids = {student.pk for student in students}
    if marked_by(actor, run.league).filter(pk__in=ids).count() < len(ids):
        raise NotAllowedError("You can mark only the students in your own sections.")
    league = lock_league(run.league_id)
    run.refresh_from_db()
    run.league = league
    if not run.is_grading:
        raise ConflictError("Only a grading run has marks.")
    return league
