"""A league from its opening to its deletion, with what follows for its bots and teams."""

from typing import Unpack

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from arena.rules.reading import make_rules
from uno_arena.accounts.models import User
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.storage import delete_unused_pieces
from uno_arena.classroom.roster import form_roster_teams
from uno_arena.core.errors import ConflictError
from uno_arena.entrants.deadlines import last_deadline
from uno_arena.ladder.results import rebuild
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import MAIN_SLUG, League, Membership, is_past, lock_league
from uno_arena.leagues.setup import Terms, create_league, update_league
from uno_arena.matches.results import void_match


@transaction.atomic
def open_league(actor: User, *, slug: str, **terms: Unpack[Terms]) -> League:
    league = create_league(actor, slug=slug, **terms)
    add_house_bots(league)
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
    form_roster_teams(league)


@transaction.atomic
def copy_league(actor: User, league: League, *, slug: str, name: str) -> League:
    """Open a league with the same terms and staff, but no dates, entrants or bots."""
    require_staff(actor, league)
    terms = {field: getattr(league, field) for field in Terms.__annotations__}
    terms |= {"name": name, "opens_at": None, "closes_at": None}
    terms |= {"rules": make_rules(league.rules), "limits": league.sandbox_limits}
    copy = open_league(actor, slug=slug, **terms)
    for member in league.memberships.filter(role=Membership.Role.STAFF).exclude(user=actor):
        copy.memberships.create(user_id=member.user_id, role=member.role)
    return copy


@transaction.atomic
def set_archived(actor: User, league: League, *, archived: bool) -> None:
    """Put a league away, which closes it if it is open, or bring it back. Nothing is lost."""
    require_staff(actor, league)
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
    """Erase an archived league with its roster, bots, matches and marks. Accounts stay."""
    require_staff(actor, league)
    league = lock_league(league.pk)
    if not league.archived_at:
        raise ConflictError("Archive the league first.")
    league.delete()
    delete_unused_pieces()


def _refuse_main(league: League) -> None:
    if league.slug == MAIN_SLUG:
        raise ConflictError("This is the site's front page, so it stays. Close it instead.")
