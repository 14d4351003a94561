"""Changes to a roster and to who has joined, with the teams that follow from them."""

from collections.abc import Iterable

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.leagues import members, roster
from uno_arena.leagues.models import League, RosterEntry
from uno_arena.workflows.teams import form_roster_teams


@transaction.atomic
def import_roster(
    actor: User, league: League, people: Iterable[roster.Person], *, previewed: bool = False
) -> roster.RosterUpdate:
    update = roster.update_roster(actor, league, people, previewed=previewed)
    form_roster_teams(league)
    return update


@transaction.atomic
def join_by_invite(user: User, code: str, *, made_account: bool = False) -> League:
    """Accept an invite. `made_account` says that the user signed up in order to."""
    league = members.accept_invite(user, code)
    if made_account:
        league.memberships.filter(user=user).update(made_account=True)
    form_roster_teams(league)
    return league


@transaction.atomic
def link_account(actor: User, entry: RosterEntry, user: User) -> None:
    roster.link_account(actor, entry, user)
    form_roster_teams(entry.league)
