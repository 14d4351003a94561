"""Joining a league by its shared link, or by a personal invite from its roster."""

from typing import NamedTuple

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.models import RosterEntry
from uno_arena.classroom.roster import form_roster_teams
from uno_arena.core.errors import ConflictError, GoneError
from uno_arena.core.text import storable
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, lock_league


class Invite(NamedTuple):
    league: League
    entry: RosterEntry | None
    """None for the league's own link, which anyone may use."""


def find_invite(code: str) -> Invite | None:
    """Find the league that a code invites to. A roster's code works only until it is used."""
    code = storable(code)
    if league := League.objects.filter(invite_code=code).first():
        return Invite(league, None)
    entry = RosterEntry.objects.filter(invite_code=code, user=None).select_related("league").first()
    return Invite(entry.league, entry) if entry else None


def joined_by(user: User, code: str) -> League | None:
    """The league that the user joined by this personal invite, unless they have been dropped."""
    joined = League.objects.filter(memberships__user=user)
    return joined.filter(roster__user=user, roster__invite_code=storable(code)).first()


@transaction.atomic
def accept_invite(user: User, code: str, *, made_account: bool = False) -> League:
    """Join the league that a code invites to. Accepting it again changes nothing.

    `made_account` says that the user signed up in order to accept it.
    """
    if league := joined_by(user, code):
        return league
    spent = GoneError("This invite has been used or withdrawn. Ask the organiser for a new one.")
    invite = find_invite(code)
    if invite is None:
        raise spent
    league = lock_league(invite.league.pk)
    if league.archived_at:
        raise spent
    if invite.entry:
        if league.roster.filter(user=user).exists():
            raise ConflictError(
                "You are on this league's roster already, so this invite must be someone else's."
            )
        if not league.roster.filter(pk=invite.entry.pk, user=None).update(user=user):
            raise spent
    join(user, league)
    if made_account:
        league.memberships.filter(user=user).update(made_account=True)
    form_roster_teams(league)
    return league
