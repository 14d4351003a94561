"""Joining a league, and what its staff can grant."""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from uno_arena.accounts import links
from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.core.errors import ConflictError, GoneError, InvalidError, NotAllowedError
from uno_arena.core.text import storable
from uno_arena.leagues.access import require_staff, with_teammates
from uno_arena.leagues.models import League, Membership, RosterEntry, lock_league, new_invite_code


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


@transaction.atomic
def accept_invite(user: User, code: str) -> League:
    """Join the league that a code invites to. Accepting it again changes nothing."""
    if own := user.roster_entries.filter(invite_code=storable(code)).first():
        return own.league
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
    return league


def join(user: User, league: League) -> Membership:
    return league.memberships.get_or_create(user=user)[0]


def renew_invite(actor: User, league: League) -> None:
    """Replace the league's invite link. Those who have used the old one stay."""
    require_staff(actor, league)
    league.invite_code = new_invite_code()
    league.save(update_fields=["invite_code"])


@transaction.atomic
def set_role(actor: User, league: League, user: User, role: Membership.Role) -> None:
    """Make someone staff or an entrant, and a member if they aren't one yet."""
    require_staff(actor, league)
    lock_league(league.pk)
    if not user.is_active:
        raise InvalidError(f"{user.username} is not an active account.", field="user")
    others = league.memberships.filter(role=Membership.Role.STAFF).exclude(user=user)
    if role != Membership.Role.STAFF and not actor.is_admin and not others.exists():
        raise ConflictError("That would leave the league with no staff. Add someone else first.")
    league.memberships.update_or_create(user=user, defaults={"role": role})


@transaction.atomic
def extend_deadline(actor: User, league: League, user: User, until: datetime | None) -> None:
    """Set or, with None, withdraw a team's extension. One into the future reopens the standings."""
    require_staff(actor, league)
    league = lock_league(league.pk)
    if until and league.closes_at is None:
        raise ConflictError("The league has no closing time to extend. Set one first.")
    if until and league.closes_at and until <= league.closes_at:
        raise InvalidError("An extension must end after the league closes.", field="deadline")
    if not league.public and not league.memberships.filter(user=user).exists():
        raise InvalidError(f"{user.username} hasn't joined this league.", field="user")
    for member in with_teammates(user, league):
        league.memberships.update_or_create(user=member, defaults={"deadline": until})
    if until and until + league.late_window > timezone.now():
        League.objects.filter(pk=league.pk).update(sealed_at=None)


def staff_may_reset_password(user: User, league: League) -> bool:
    """Whether the account is this league's alone, so that its staff could gain nothing by it."""
    memberships = user.memberships.values_list("league", "role", "made_account")
    return (
        user.is_active
        and not (user.is_admin or user.is_staff or user.is_organiser)
        and list(memberships) == [(league.pk, Membership.Role.ENTRANT, True)]
        and not user.bots.exclude(league=league).exists()
    )


def issue_student_reset_link(actor: User, league: League, user: User) -> str:
    require_staff(actor, league)
    if not (actor.is_admin or staff_may_reset_password(user, league)):
        raise NotAllowedError(
            "This account is not this league's alone. Have a link mailed to it, or ask an admin."
        )
    if actor.is_admin:
        return links.issue_reset_link(actor, user)
    return links.issue_link(OneTimeLink.Purpose.RESET, user)
