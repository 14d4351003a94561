"""Forming and changing teams. People move between entrants, and bots never do."""

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, GoneError, InvalidError
from uno_arena.core.text import is_visible, storable
from uno_arena.entrants.access import check_may_enter, entrant_of, team_of
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, lock_league

LONGEST_NAME = 100


@transaction.atomic
def create_team(user: User, league: League, name: str) -> Entrant:
    league = lock_league(league.pk)
    _check_free_to_join(user, league)
    name = _checked_name(name)
    if _find_team(league, name) or league.roster.filter(team=name).exists():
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
    require_staff(actor, league)
    league = lock_league(league.pk)
    if name.strip():
        put_in_team(league, user, _checked_name(name))
    else:
        _check_not_disqualified(entrant_of(user, league))
        take_out_of_team(league, user)


def put_in_team(league: League, user: User, name: str) -> Entrant:
    """Move a person, or refuse and change nothing. The caller holds the league's lock."""
    old, team = entrant_of(user, league), _find_team(league, name)
    if team and team == old:
        return team
    size = team.members.count() if team else 0
    if max(size, 1) >= league.largest_team:
        raise ConflictError(f"This league's largest team is {league.largest_team}.", field="team")
    _check_not_disqualified(old)
    _check_not_disqualified(team)
    take_out_of_team(league, user)
    join(user, league)
    # Someone who was given more time must not lose it by starting a team.
    team = team or Entrant(league=league, team_name=name, deadline=old.deadline if old else None)
    if not size:
        team.contact = user
        team.save()
    team.members.create(league=league, user=user)
    return team


def take_out_of_team(league: League, user: User) -> None:
    """Let a person enter alone. A team that is left empty is kept if it has anything to lose."""
    league.roster.filter(user=user).update(team="")  # Or the roster would put them back.
    if team := team_of(user, league):
        team.members.filter(user=user).delete()
        replace_contact(team, user)
        if not (team.members.exists() or team.bots.exists() or team.deadline):
            team.delete()


def replace_contact(team: Entrant, leaving: User) -> None:
    successor = team.people().filter(deleted_at=None).exclude(pk=leaving.pk).first()
    if successor and team.contact_id == leaving.pk:
        team.contact = successor
        team.save(update_fields=["contact"])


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


def _check_not_disqualified(entrant: Entrant | None) -> None:
    if entrant and entrant.disqualified_at:
        raise ConflictError(f"{entrant} is disqualified. Reinstate them first.", field="team")


def _find_team(league: League, name: str) -> Entrant | None:
    """Fold case here, since the two databases do it differently."""
    names = league.entrants.teams().values_list("pk", "team_name")
    found = [pk for pk, taken in names if taken.casefold() == name.casefold()]
    return league.entrants.filter(pk__in=found).first()


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= LONGEST_NAME or not name.isprintable() or not is_visible(name):
        raise InvalidError(
            f"Give the team a name of 1 to {LONGEST_NAME} printable characters.", field="name"
        )
    return name
