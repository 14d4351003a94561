"""Who may open and run a league. `League.objects.visible_to` says who may see it."""

from typing import Protocol

from django.db.models import QuerySet

from uno_arena.accounts.models import User, Viewer
from uno_arena.core.errors import NotAllowedError
from uno_arena.leagues.models import Membership


def may_create_league(viewer: Viewer) -> bool:
    """Whether the viewer is trusted to open a league, which sets limits and uses the workers."""
    return isinstance(viewer, User) and (viewer.is_admin or viewer.is_organiser)


class Place(Protocol):
    """A league or a course. Rights in either come from its cohort."""

    @property
    def cohort_id(self) -> int: ...


def staff_role(viewer: Viewer, place: Place) -> Membership | None:
    """The viewer's place on the staff, if they have one. An admin is a teacher everywhere."""
    if not isinstance(viewer, User):
        return None
    if viewer.is_admin:
        return Membership(role=Membership.Role.STAFF)
    return viewer.memberships.filter(cohort=place.cohort_id, role=Membership.Role.STAFF).first()


def is_staff(viewer: Viewer, place: Place) -> bool:
    """Whether the viewer may read everything. An assistant for only some sections may not."""
    role = staff_role(viewer, place)
    return role is not None and not role.sections


def is_teacher(viewer: Viewer, place: Place) -> bool:
    role = staff_role(viewer, place)
    return role is not None and not role.assistant


def require_staff(actor: Viewer, place: Place) -> None:
    if require_role(actor, place).sections:
        raise NotAllowedError("That is about the whole class, and you assist with some sections.")


def require_role(actor: Viewer, place: Place) -> Membership:
    """Return the actor's place on the staff, whatever it is, or raise."""
    if role := staff_role(actor, place):
        return role
    raise NotAllowedError("Only the league's staff can do that.")


def require_teacher(actor: Viewer, place: Place) -> None:
    if require_role(actor, place).assistant:
        raise NotAllowedError("Only a teacher can do that. An assistant reads, marks and answers.")


def marked_by(viewer: Viewer, place: Place) -> QuerySet[User]:
    """The accounts whose work the viewer may read and mark here."""
    role, everyone = staff_role(viewer, place), User.objects.all()
    if role is None:
        return everyone.none()
    if not role.sections:
        return everyone
    return everyone.filter(
        roster_entries__cohort=place.cohort_id, roster_entries__section__in=role.sections
    )
