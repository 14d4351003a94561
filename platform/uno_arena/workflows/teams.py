"""Forming and changing teams. A team's bots stay with it, whoever comes and goes."""

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.bots.models import Bot, FinalEntry
from uno_arena.bots.uploads import NAME_LENGTH
from uno_arena.core.errors import ConflictError, GoneError, InvalidError
from uno_arena.core.text import storable
from uno_arena.leagues.access import check_may_enter, is_disqualified, require_staff, team_of
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, Membership, Team, lock_league

_LONGEST_NAME = 100


@transaction.atomic
def create_team(user: User, league: League, name: str) -> Team:
    league = lock_league(league.pk)
    _check_free_to_join(user, league)
    name = _checked_name(name)
    if _find_team(league, name) or league.roster.filter(team=name).exists():
        raise ConflictError("Another team has that name.", field="name")
    return _move(league, user, name)


def find_team_invite(user: User, code: str) -> Team:
    teams = Team.objects.filter(league__in=League.objects.visible_to(user))
    if team := teams.filter(invite_code=storable(code)).select_related("league").first():
        return team
    raise GoneError("The team is gone, or you haven't joined its league. Use that invite first.")


@transaction.atomic
def join_team(user: User, code: str) -> Team:
    league = lock_league(find_team_invite(user, code).league_id)
    team = find_team_invite(user, code)
    if team_of(user, league) == team:
        return team
    _check_free_to_join(user, league)
    _check_no_upload(team)
    return _move(league, user, team.name)


@transaction.atomic
def leave_team(user: User, league: League) -> None:
    league = lock_league(league.pk)
    check_may_enter(user, league)
    if team := team_of(user, league):
        _check_no_upload(team)
        take_out_of_team(league, user)


@transaction.atomic
def assign_team(actor: User, league: League, user: User, name: str) -> None:
    """Put a member in the team of this name, which may be new, or with no name in none."""
    require_staff(actor, league)
    league = lock_league(league.pk)
    if is_disqualified(user, league):
        raise ConflictError(f"{user.username} is disqualified. Reinstate them first.", field="team")
    if name.strip():
        _move(league, user, _checked_name(name))
    else:
        take_out_of_team(league, user)


def form_roster_teams(league: League) -> None:
    """Put those with no team in the one that the roster names. The caller holds the lock.

    Anyone who doesn't fit stays out, which the list of entrants shows.
    """
    teamless = league.memberships.filter(team=None, disqualified_at=None).values("user")
    waiting = league.roster.exclude(team="").filter(user__in=teamless).select_related("user")
    for entry in waiting if league.largest_team > 1 else ():
        assert entry.user
        try:
            with transaction.atomic():
                _move(league, entry.user, entry.team)
        except ConflictError:
            continue


def take_out_of_team(league: League, user: User) -> None:
    """The team keeps its bots. Its last member keeps them instead, and the team ends."""
    team = team_of(user, league)
    if team is None:
        return
    own = team.members.get(user=user)
    team.members.filter(user=user).update(team=None)
    league.roster.filter(user=user).update(team="")
    successor = team.members.select_related("user").order_by("pk").first()
    if successor is None:
        league.bots.filter(owner=user).update(team="")
        team.delete()
    elif team.owner_id == user.pk:
        change_owner(team, successor.user)
    if successor and own.disqualified_at:
        team.members.update(disqualified_at=own.disqualified_at)


def change_owner(team: Team, member: User) -> None:
    """Store a team's bots and its choice of entry as another member's."""
    former, team.owner = team.owner, member
    team.save(update_fields=["owner"])
    _hand_over_bots(former, team)
    FinalEntry.objects.filter(league=team.league_id, owner=former).update(owner=member)


def _move(league: League, user: User, name: str) -> Team:
    old, team = team_of(user, league), _find_team(league, name)
    if old and old == team:
        return old
    if (team.members.count() if team else 1) >= league.largest_team:
        raise ConflictError(f"This league's largest team is {league.largest_team}.", field="team")
    if team and is_disqualified(team.owner, league):
        raise ConflictError(f"{team} is disqualified.", field="team")
    if old and old.members.count() == 1 and league.bots.filter(owner=user).exists():
        raise ConflictError(
            f"{user.username} is the last of {old}, which has uploads. To bring those along, "
            "first leave them with no team.",
            field="team",
        )
    take_out_of_team(league, user)
    team = team or league.teams.create(name=name, owner=user)
    Membership.objects.filter(pk=join(user, league).pk).update(team=team)
    league.roster.filter(user=user).update(team=team.name)
    if team.owner_id != user.pk:
        FinalEntry.objects.filter(league=league, owner=user).delete()
    _hand_over_bots(user, team)
    if league.versions.active().filter(bot__owner=team.owner).count() > league.active_bots:
        raise ConflictError(
            f"The team would have more than {league.active_bots} active bots. Retire some first.",
            field="team",
        )
    return team


def _hand_over_bots(user: User, team: Team) -> None:
    """Make a user's bots the team's. One whose name is taken there gets a number."""
    bots = Bot.objects.filter(league=team.league_id)
    theirs = bots.filter(owner=team.owner).exclude(owner=user)
    taken = {name.casefold() for name in theirs.values_list("name", flat=True)}
    for bot in bots.filter(owner=user).order_by("pk"):
        stem, number = bot.name[: NAME_LENGTH - 5], 1
        while bot.name.casefold() in taken:
            number += 1
            bot.name = f"{stem} {number}"
        taken.add(bot.name.casefold())
        bot.owner, bot.team = team.owner, team.name
        bot.save(update_fields=["name", "owner", "team"])


def _check_free_to_join(user: User, league: League) -> None:
    check_may_enter(user, league)
    if team := team_of(user, league):
        raise ConflictError(f"You are in the team {team} already. Leave it first.")
    if league.bots.filter(owner=user).exists():
        raise ConflictError("You have uploaded already, so only staff can put you in a team.")


def _check_no_upload(team: Team) -> None:
    if team.league.bots.filter(owner=team.owner).exists():
        raise ConflictError(f"{team} has uploaded already, so only staff can change its members.")


def _find_team(league: League, name: str) -> Team | None:
    """Fold case here, since the two databases do it differently."""
    return next((t for t in league.teams.all() if t.name.casefold() == name.casefold()), None)


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InvalidError(
            f"Give the team a name of 1 to {_LONGEST_NAME} printable characters.", field="name"
        )
    return name
