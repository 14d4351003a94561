"""Rate limits, counted in the database so that they hold across processes and restarts."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import thread_time

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from uno_arena.core.errors import RateLimitError
from uno_arena.core.locks import lock_until_commit
from uno_arena.core.models import Attempt
from uno_arena.core.text import digest

HOUR = timedelta(hours=1)
GUESSING_WINDOW = timedelta(minutes=15)
_GUESTS_AT_FULL_PACE = 50
_GUESTS_AT_FULL_CPU = 10
#: How far ahead of their share a visitor may run.
_CPU_CREDIT = timedelta(seconds=20)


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
    key, each = digest(f"{action}\n{who}"), per / allowed
    lock_until_commit(key)
    if (wait := math.ceil((_owed(key) + each - per).total_seconds())) > 0:
        raise RateLimitError(
            f"Too many {action}: the limit is {allowed} in {_minutes(per.total_seconds())}, and a "
            f"long one counts as several. Try again in {_minutes(wait)}.",
            retry_after=wait,
        )
    _add_debt(key, each * uses)


@contextmanager
def metered(visitor: str) -> Iterator[None]:
    """Charge the block's CPU time to a visitor's share of a core, or raise if that is used up.

    It is for requests whose cost the visitor chooses, so that counting them would not do.
    """
    share = settings.VISITOR_CPU_PERCENT / 100
    shares = {digest(f"cpu\n{visitor}"): share}
    if not is_account(visitor):
        shares[digest("cpu of all guests")] = share * _GUESTS_AT_FULL_CPU
    if (wait := math.ceil((max(map(_owed, shares)) - _CPU_CREDIT).total_seconds())) > 0:
        raise RateLimitError(
            "You are asking for more than your share of the site. Try again in a few seconds.", wait
        )
    began = thread_time()
    try:
        yield
    finally:
        used = timedelta(seconds=thread_time() - began)
        with transaction.atomic():
            for key, share in shares.items():
                lock_until_commit(key)
                _add_debt(key, used / share)


def _owed(key: str) -> timedelta:
    """How long an allowance will take to be full again, which is when its row expires."""
    full_at = Attempt.objects.filter(key=key).values_list("expires_at", flat=True).first()
    return max(full_at - timezone.now(), timedelta()) if full_at else timedelta()


def _add_debt(key: str, debt: timedelta) -> None:
    full_at = timezone.now() + _owed(key) + debt
    if not Attempt.objects.filter(key=key).update(expires_at=full_at):
        Attempt.objects.create(key=key, expires_at=full_at)


def _minutes(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    return "a minute" if minutes == 1 else f"{minutes} minutes"
