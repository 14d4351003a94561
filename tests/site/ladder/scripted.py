"""Finish matches with results that a test chooses, far faster than refereeing them."""

import random

from django.utils import timezone

from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.matches.models import Match


def finish(match, strength=None, *, ranks=None, luck=4.0):
    """`strength` maps bots' names to their skills, and `ranks` gives every game's outright."""
    seats = list(match.seats.select_related("version__bot"))
    rng = random.Random(match.rating_order or Match.objects.filter(pk__lt=match.pk).count())
    games = []
    for _ in range(match.games):
        form = [rng.gauss((strength or {}).get(s.version.bot.name, 0), luck) for s in seats]
        games.append(ranks or [sum(other > own for other in form) for own in form])
    for seat in seats:
        seat.games, seat.wins = match.games, sum(game[seat.position] == 0 for game in games)
        seat.save()
    Match.objects.filter(pk=match.pk).update(
        status="finished",
        finished_at=timezone.now(),
        seconds=1.0,
        packed_ranks=bytes(rank for game in games for rank in game),
    )
    match.refresh_from_db()
    return match


def run_until_idle(league, strength=None, workers=2):
    for _ in range(500):
        apply_results(league)
        schedule(league, workers=workers)
        match = league.matches.pending().order_by("priority", "pk").first()
        if match is None:
            league.refresh_from_db()
            return
        finish(match, strength)
    raise AssertionError("The ladder never went idle.")


def ratings(league):
    rows = Rating.objects.filter(version__league=league, games__gt=0)
    return {row.version.bot.name: (row.mu, row.sigma, row.games) for row in rows}
