"""Joining by a league's shared link, or by a personal invite from a roster."""

from typing import NamedTuple

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.models import Course, RosterEntry, course_of, roster_of
from uno_arena.classroom.teams import form_planned_teams
from uno_arena.core.errors import ConflictError, GoneError
from uno_arena.core.text import storable
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, lock_cohort


class Invite(NamedTuple):
    place: League | Course
    entry: RosterEntry | None
    """None for a league's own link, which anyone may use."""


def find_invite(code: str) -> Invite | None:
    """Find what a code invites to. A roster's code works only until it is used."""
    code = storable(code)
    if league := League.objects.filter(invite_code=code).first():
        return Invite(league, None)
    entry = RosterEntry.objects.filter(invite_code=code, user=None).first()
    return Invite(_place_of(entry), entry) if entry else None


def joined_by(user: User, code: str) -> League | Course | None:
    """What the user joined by this personal invite, unless they have been dropped."""
    entries = user.roster_entries.filter(invite_code=storable(code), cohort__memberships__user=user)
    return _place_of(entry) if (entry := entries.first()) else None


@transaction.atomic
def accept_invite(user: User, code: str, *, made_account: bool = False) -> League | Course:
    """Join what a code invites to, and any course that it is in. Doing so again changes nothing.

    `made_account` says that the user signed up in order to accept it.
    """
    if joined := joined_by(user, code):
        return joined
    spent = GoneError("This invite has been used or withdrawn. Ask the organiser for a new one.")
    invite = find_invite(code)
    if invite is None:
        raise spent
    place = invite.place
    leagues = lock_cohort(place.cohort_id)
    invited_to = [place] if isinstance(place, League) else leagues
    if invited_to and all(league.archived_at for league in invited_to):
        raise spent
    if invite.entry:
        if roster_of(place).filter(user=user).exists():
            raise ConflictError(
                "You are on this league's roster already, so this invite must be someone else's."
            )
        if not roster_of(place).filter(pk=invite.entry.pk, user=None).update(user=user):
            raise spent
    member = join(user, place)
    if made_account:
        member.made_account = True
        member.save(update_fields=["made_account"])
    for league in leagues:
        form_planned_teams(league)
    return place


def _place_of(entry: RosterEntry) -> League | Course:
    """A personal invite leads to its cohort's only league, or else to its course."""
    leagues = list(League.objects.filter(cohort=entry.cohort_id)[:2])
    return (len(leagues) != 1 and course_of(entry)) or leagues[0]
