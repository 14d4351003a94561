"""Shares: who pays for the workers' time, and how much each has lately had."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta

from django.db.models import Sum
from django.db.models.functions import Now

from uno_arena.bots.models import SITE
from uno_arena.matches.lanes import Lane
from uno_arena.matches.models import Charge

WINDOW = timedelta(minutes=10)
"""How far back a share's use of the workers counts against its next turn."""


def share_of(user_id: int | None) -> str:
    """Name the share that pays for what a person asks for themselves. Bots have `Bot.share`."""
    return SITE if user_id is None else f"user:{user_id}"


def charge(lane: Lane, seconds: Mapping[str, float]) -> None:
    """Count the workers' time against each of these shares."""
    Charge.objects.bulk_create(
        Charge(share=share, lane=lane, seconds=amount) for share, amount in seconds.items()
    )


def seconds_used(*lanes: Lane) -> defaultdict[str, float]:
    """The time that each share has had in these lanes within `WINDOW`, on all workers."""
    lately = Charge.objects.filter(lane__in=lanes, at__gte=Now() - WINDOW)
    return defaultdict(float, lately.values_list("share").annotate(Sum("seconds")))


def forget_old_charges() -> None:
    Charge.objects.filter(at__lt=Now() - WINDOW).delete()
