"""Shares: who pays for the workers' time, and how much each has lately had."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta

from django.db.models import Sum
from django.db.models.functions import Now

from uno_arena.matches.lanes import Lane
from uno_arena.matches.models import Charge

SITE = "site"
"""The share of what no entrant asked for, such as the house bots' own matches."""

WINDOW = timedelta(minutes=10)
"""How far back a share's use of the workers counts against its next turn."""


def share_of(owner_id: int | None, league_id: int) -> str:
    """Name the share that pays for an owner's work in a league. They have one for all leagues."""
    return SITE if owner_id is None else f"user:{owner_id}"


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
