"""How long a version will wait to be placed, if the workers get no more work than they have."""

import math
from collections import Counter

from django.db.models import F, Sum
from django.db.models.functions import Coalesce

from uno_arena.bots.models import Version
from uno_arena.jobs.models import Job, Worker, share_for
from uno_arena.leagues.models import League
from uno_arena.matches import pacing
from uno_arena.matches.models import Match


def seconds_to_place(version: Version) -> float:
    """Estimate it from the measured speeds of everything that waits in the same queue."""
    backlog = Counter[tuple[str, str]]()  # Seconds of work, by queue and share.
    own = None
    leagues = League.objects.filter(sealed_at=None).in_bulk()
    left = F("league__placing_games") - Coalesce("rating__games", 0)
    versions = Version.objects.active().not_secret().filter(bot__house=False, league__in=leagues)
    for pk, entrant, league, games, speed in (
        versions.annotate(left=left)
        .filter(left__gt=0)
        .values_list("pk", "bot__entrant", "league", "left", "seconds_per_game")
    ):
        speeds = [speed or 0] + [0] * (leagues[league].bots_per_match - 1)
        size = pacing.ladder_games(leagues[league], speeds)
        key = pacing.queue_for(speeds, size).value, share_for(entrant)
        backlog[key] += math.ceil(pacing.expected_seconds(speeds, math.ceil(games / size) * size))
        own = key if pk == version.pk else own
    if own is None:
        return 0

    jobs = {job.subject: job for job in Job.objects.unfinished().filter(kind=Job.Kind.MATCH)}
    matches = Match.objects.pending().values_list("pk", "rated", "games", "seconds")
    for pk, rated, games, spent, speed in matches.annotate(Sum("seats__version__seconds_per_game")):
        if job := jobs.get(pk):
            # A rated match is part of a placing, which has been counted in full.
            to_add = 0 if rated else max(pacing.expected_seconds([speed or 0, 0], games), spent)
            backlog[job.queue, job.share] += round(to_add - spent)
    # Shares take turns, so none gets more time than this entrant's work needs.
    needed = max(backlog[own], 1)
    rivals = [seconds for key, seconds in backlog.items() if key[0] == own[0] and key != own]
    total = needed + sum(min(max(seconds, 0), needed) for seconds in rivals)
    return total / max(Worker.objects.ready().cores(), 1)
