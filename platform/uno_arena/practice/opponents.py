"""Whom a person may sit down against."""

from django.db.models import Q, QuerySet

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League, Membership

ByHand = League.ByHand


def opponents_for(viewer: Viewer, league: League) -> QuerySet[Version]:
    """The active versions that the league allows this viewer. A visitor gets only house bots."""
    active = league.versions.active().select_related("bot__entrant__contact")
    if league.by_hand == ByHand.OFF:
        return active.none()
    if league.by_hand == ByHand.HOUSE or not isinstance(viewer, User):
        return active.filter(bot__house=True)
    if not is_staff(viewer, league):
        active = active.not_secret()
    if league.by_hand == ByHand.ALL:
        return active
    staff = league.memberships.filter(role=Membership.Role.STAFF).values("user")
    staffs_own = Q(uploaded_by__in=staff) | Q(uploaded_by__is_superuser=True)
    return active.filter(~staffs_own | Q(bot__in=Bot.objects.owned_by(viewer)))
