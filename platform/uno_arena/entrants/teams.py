"""Forming and changing teams. People move between entrants, and bots never do."""

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, GoneError, InvalidError
from uno_arena.core.text import is_visible, storable
from uno_arena.entrants.access import check_may_enter, entrant_of, team_of
from uno_arena.entrants.models import Entrant
from uno_arena.entrants.moves import Moves, check_not_disqualified
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, lock_league

LONGEST_NAME = 100


@transaction.atomic
def create_team(user: User, league: League, name: str) -> Entrant:
    league = lock_league(league.pk)
    _check_free_to_join(user, league)
    name = _checked_name(name)
    if Moves(league).has_team(name) or league.planned_teams.filter(name=name).exists():
        raise ConflictError("Another team has that name.", field="name")
    return put_in_team(league, user, name)


def find_team_invite(user: User, code: str) -> Entrant:
    teams = Entrant.objects.teams().with_people().filter(league__in=League.objects.visible_to(user))
    if team := teams.filter(invite_code=storable(code)).select_related("league").first():
        return team
    raise GoneError("The team is gone, or you haven't joined its league. Use that invite first.")


@transaction.atomic
def join_team(user: User, code: str) -> Entrant:
    league = lock_league(find_team_invite(user, code).league_id)
    team = find_team_invite(user, code)
    if team_of(user, league) == team:
        return team
    _check_free_to_join(user, league)
    _check_no_upload(team)
    return put_in_team(league, user, team.team_name)


@transaction.atomic
def leave_team(user: User, league: League) -> None:
    league = lock_league(league.pk)
    check_may_enter(user, league)
    if team := team_of(user, league):
        _check_no_upload(team)
        take_out_of_team(league, user)


@transaction.atomic
def assign_team(actor: User, league: League, user: User, name: str) -> None:
    """Put a member in the team of this name, which may be new. With no name they enter alone."""
    require_teacher(actor, league)
    league = lock_league(league.pk)
    if name.strip():
        put_in_team(league, user, _checked_name(name))
    else:
        check_not_disqualified(entrant_of(user, league))
        take_out_of_team(league, user)


def put_in_team(league: League, user: User, name: str) -> Entrant:
    """Move a person, or refuse and change nothing. The caller holds the league's lock."""
    moves = Moves(league)
    team = moves.into_team(user.pk, name)
    join(user, league)
    moves.save()
    team.refresh_from_db()
    return team


def take_out_of_team(league: League, user: User) -> None:
    """Let a person enter alone. The caller holds the league's lock."""
    moves = Moves(league)
    moves.out_of_team(user.pk)
    moves.save()


def _check_free_to_join(user: User, league: League) -> None:
    check_may_enter(user, league)
    entrant = entrant_of(user, league)
    if entrant and entrant.team_name:
        raise ConflictError(f"You are in the team {entrant} already. Leave it first.")
    if entrant and entrant.bots.exists():
        raise ConflictError("You have uploaded already, so only staff can put you in a team.")


def _check_no_upload(team: Entrant) -> None:
    if team.bots.exists():
        raise ConflictError(f"{team} has uploaded already, so only staff can change its members.")


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= LONGEST_NAME or not name.isprintable() or not is_visible(name):
        raise InvalidError(
            f"Give the team a name of 1 to {LONGEST_NAME} printable characters.", field="name"
        )
    return name
