"""Rate limits, counted in the database so that they hold across processes and restarts."""

import math
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from uno_arena.core.errors import RateLimitError
from uno_arena.core.locks import lock_until_commit
from uno_arena.core.models import Attempt
from uno_arena.core.text import digest

HOUR = timedelta(hours=1)
GUESSING_WINDOW = timedelta(minutes=15)
_GUESTS_AT_FULL_PACE = 50


@transaction.atomic
def spend(action: str, who: object, allowed: int, per: timedelta = HOUR) -> Attempt:
    """Count one more of `action`, a plural noun, or raise if there have been too many.

    Deleting the returned row gives the use back, as does rolling back the caller's transaction.
    """
    key = digest(f"{action}\n{who}")
    lock_until_commit(key)  # Or requests sent at once would all count the same rows.
    now = timezone.now()
    counted = Attempt.objects.filter(key=key, expires_at__gt=now).order_by("-expires_at")
    for in_the_way in counted[allowed - 1 : allowed]:
        wait = math.ceil((in_the_way.expires_at - now).total_seconds())
        raise RateLimitError(
            f"Too many {action}: the limit is {allowed} in {_minutes(per.total_seconds())}. "
            f"Try again in {_minutes(wait)}.",
            retry_after=wait,
        )
    return Attempt.objects.create(key=key, expires_at=now + per)


@transaction.atomic
def spend_as_visitor(action: str, visitor: str, allowed: int) -> None:
    """As `spend`. A guest can get a new cookie at will, so all guests also share one limit."""
    spend(action, visitor, allowed)
    if not is_account(visitor):
        spend(f"{action} by people who are not signed in", "", allowed * _GUESTS_AT_FULL_PACE)


def is_account(visitor: str) -> bool:
    return visitor.startswith("user ")


@transaction.atomic
def spend_steadily(action: str, who: object, uses: float, allowed: int, per: timedelta) -> None:
    """Count several uses at once against an allowance that refills evenly, or raise.

    While one use is left, a request of any size is let through, and the next waits the longer.
    """
    key = digest(f"{action}\n{who}")
    lock_until_commit(key)
    now, each = timezone.now(), per / allowed
    # It expires when the allowance is full again.
    tally = Attempt.objects.filter(key=key).first() or Attempt(key=key, expires_at=now)
    owed = max(tally.expires_at - now, timedelta())
    if (wait := math.ceil((owed + each - per).total_seconds())) > 0:
        raise RateLimitError(
            f"Too many {action}: the limit is {allowed} in {_minutes(per.total_seconds())}, and a "
            f"long one counts as several. Try again in {_minutes(wait)}.",
            retry_after=wait,
        )
    tally.expires_at = now + owed + each * uses
    tally.save()


def _minutes(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    return "a minute" if minutes == 1 else f"{minutes} minutes"
