"""Joining a league, and what its staff can grant."""

from collections.abc import Collection

from django.db import transaction

from uno_arena.accounts import links
from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.leagues.access import Place, require_teacher
from uno_arena.leagues.models import League, Membership, lock_cohort, new_invite_code


def join(user: User, place: Place) -> Membership:
    return Membership.objects.get_or_create(cohort_id=place.cohort_id, user=user)[0]


def renew_invite(actor: User, league: League) -> None:
    """Replace the league's invite link. Those who have used the old one stay."""
    require_teacher(actor, league)
    league.invite_code = new_invite_code()
    league.save(update_fields=["invite_code"])


@transaction.atomic
def set_role(
    actor: User,
    place: Place,
    user: User,
    role: Membership.Role,
    *,
    assistant: bool = False,
    sections: Collection[str] = (),
) -> None:
    """Make someone a teacher, an assistant or an entrant, and a member if they aren't one yet."""
    require_teacher(actor, place)
    lock_cohort(place.cohort_id)
    if not user.is_active:
        raise InvalidError(f"{user.username} is not an active account.", field="user")
    if sections and not assistant:
        raise InvalidError("Only an assistant can be kept to some sections.", field="sections")
    if (assistant or role != Membership.Role.STAFF) and is_last_teacher(user, place):
        raise ConflictError("That would leave no staff to teach. Add another teacher first.")
    rights = {"role": role, "assistant": assistant, "sections": sorted(sections)}
    Membership.objects.update_or_create(cohort_id=place.cohort_id, user=user, defaults=rights)


def is_last_teacher(user: User, place: Place) -> bool:
    staff = Membership.objects.filter(cohort=place.cohort_id, role=Membership.Role.STAFF)
    teachers = staff.filter(assistant=False, user__is_active=True)
    return list(teachers.values_list("user", flat=True)) == [user.pk]


def staff_may_reset_password(user: User, place: Place) -> bool:
    """Whether the account is this cohort's alone, so that its staff could gain nothing by it."""
    memberships = user.memberships.values_list("cohort", "role", "made_account")
    return (
        user.is_active
        and not (user.is_admin or user.is_staff or user.is_organiser)
        and list(memberships) == [(place.cohort_id, Membership.Role.ENTRANT, True)]
        and not user.identities.exists()
        and not user.uploads.exclude(league__cohort=place.cohort_id).exists()
    )


def issue_student_reset_link(actor: User, league: League, user: User) -> str:
    require_teacher(actor, league)
    if not (actor.is_admin or staff_may_reset_password(user, league)):
        raise NotAllowedError(
            "This account is not this class's alone. Have a link mailed to it, or ask an admin."
        )
    if actor.is_admin:
        return links.issue_reset_link(actor, user)
    return links.issue_link(OneTimeLink.Purpose.RESET, user)
