"""Extensions of an entrant's deadline, and how late an upload is."""

import math
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.entrants.access import deadline_of, enter
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League, is_past, last_moment


def last_deadline(league: League) -> datetime | None:
    """The time after which no one at all can upload, even late."""
    extended = league.entrants.exclude(deadline=None).with_people().order_by("deadline").last()
    deadline = deadline_of(extended, league)
    return deadline and deadline + league.late_window


def set_deadline(league: League, user: User, until: datetime | None) -> Entrant:
    """Give the user's entrant an extension, or withdraw it. The caller holds the league's lock."""
    if until and league.closes_at is None:
        raise ConflictError("The league has no closing time to extend. Set one first.")
    if until and league.closes_at and until <= league.closes_at:
        raise InvalidError("An extension must end after the league closes.", field="deadline")
    is_private = League.objects.filter(cohort=league.cohort_id, public=False).exists()
    if is_private and not league.memberships.filter(user=user).exists():
        raise InvalidError(f"{user.username} hasn't joined this league.", field="user")
    entrant = enter(user, league)
    entrant.deadline = until
    entrant.save(update_fields=["deadline"])
    if until and not is_past(until + league.late_window):
        League.objects.filter(pk=league.pk).update(sealed_at=None)
    return entrant


def days_late(entrant: Entrant, league: League, received_at: datetime) -> int:
    """Count the days begun since the deadline, by the clocks of the league's time zone.

    So the day on which those clocks go back is one day, though it has 25 hours.
    """
    deadline = deadline_of(entrant, league)
    if deadline is None or not is_past(deadline, received_at):
        return 0
    zone = ZoneInfo(league.time_zone or "UTC")
    # Python subtracts two times of one zone by what their clocks show.
    late = received_at.astimezone(zone) - last_moment(deadline).astimezone(zone)
    return max(math.ceil(late / timedelta(days=1)), 1)
