"""A league from its opening to its deletion, with what follows for its bots and teams."""

from typing import Unpack

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.storage import delete_unused_pieces
from uno_arena.classroom.models import Course
from uno_arena.classroom.teams import carry_teams_over, form_planned_teams
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.entrants.deadlines import last_deadline
from uno_arena.ladder.results import rebuild
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import (
    MAIN_SLUG,
    League,
    is_past,
    lock_cohort,
    lock_league,
)
from uno_arena.leagues.setup import Terms, create_league, update_league
from uno_arena.matches.results import void_match


@transaction.atomic
def open_league(
    actor: User,
    *,
    slug: str,
    course: Course | None = None,
    teams_from: League | None = None,
    **terms: Unpack[Terms],
) -> League:
    """Open a contest, or an assignment of a course, which may keep the teams of an earlier one."""
    if course:
        lock_cohort(course.pk)
    league = create_league(actor, slug=slug, course=course, **terms)
    add_house_bots(league)
    if teams_from:
        if teams_from.cohort_id != league.cohort_id:
            raise InvalidError(
                "Teams come from an assignment of the same course.", field="teams_from"
            )
        carry_teams_over(teams_from, league)
    form_planned_teams(league)
    return league


@transaction.atomic
def change_league(actor: User, league: League, **terms: Unpack[Terms]) -> None:
    """Change a league's terms. New rules void the house bots' results and restart the ladder."""
    deadline = last_deadline(lock_league(league.pk))
    if update_league(actor, league, **terms):
        for match in league.matches.filter(rated=True):
            void_match(match, "The league's rules were changed.")
        rebuild(league)
    sizes = league.team_members.values_list("team__team_name").annotate(size=Count("pk"))
    for team, size in sizes.filter(size__gt=league.largest_team)[:1]:
        raise ConflictError(f"{team} has {size} members.", field="largest_team")
    moved = last_deadline(league)
    if moved != deadline and not (moved and is_past(moved)):
        league.sealed_at = None
        league.save(update_fields=["sealed_at"])
    form_planned_teams(league)


@transaction.atomic
def set_archived(actor: User, league: League, *, archived: bool) -> None:
    """Put a league away, which closes it if it is open, or bring it back. Nothing is lost."""
    require_teacher(actor, league)
    _refuse_main(league)
    current = lock_league(league.pk)
    current.archived_at = timezone.now() if archived else None
    if archived and not current.has_closed():
        current.closes_at = current.archived_at
        current.opens_at = current.opens_at if current.has_opened() else None
    current.save(update_fields=["archived_at", "opens_at", "closes_at"])
    league.refresh_from_db()


@transaction.atomic
def delete_league(actor: User, league: League) -> None:
    """Erase an archived league with its bots, matches and marks. Accounts stay.

    The roster and any course go too, unless they have another assignment.
    """
    require_teacher(actor, league)
    leagues = lock_cohort(league.cohort_id)
    league = lock_league(league.pk)
    if not league.archived_at:
        raise ConflictError("Archive the league first.")
    (league.cohort if len(leagues) == 1 else league).delete()
    delete_unused_pieces()


@transaction.atomic
def delete_course(actor: User, course: Course) -> None:
    """Erase a course that never had an assignment. Any other goes with its last one."""
    require_teacher(actor, course)
    if lock_cohort(course.pk):
        raise ConflictError("Delete its assignments first.")
    course.cohort.delete()


def _refuse_main(league: League) -> None:
    if league.slug == MAIN_SLUG:
        raise ConflictError("This is the site's front page, so it stays. Close it instead.")
