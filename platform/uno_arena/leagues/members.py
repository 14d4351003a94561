"""Joining a league, and what its staff can grant."""

from django.db import transaction

from uno_arena.accounts import links
from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, Membership, lock_league, new_invite_code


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


def staff_may_reset_password(user: User, league: League) -> bool:
    """Whether the account is this league's alone, so that its staff could gain nothing by it."""
    memberships = user.memberships.values_list("league", "role", "made_account")
    return (
        user.is_active
        and not (user.is_admin or user.is_staff or user.is_organiser)
        and list(memberships) == [(league.pk, Membership.Role.ENTRANT, True)]
        and not user.uploads.exclude(league=league).exists()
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
