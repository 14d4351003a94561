"""Finish matches with results that a test chooses, far faster than refereeing them."""

import random
from itertools import product

from arena.engine.game import GameResult, Tally
from arena.records.record import Record
from sandbox.host.report import BotReport, Outcome
from tests.site.factories import claim, job_of, plan_of
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.matches.models import Match
from uno_arena.matches.results import finish_match


def finish(match, strength=None, *, ranks=None, luck=4.0, cpu_seconds=None):
    """Stores made-up games, which have ranks but no moves to replay.

    `strength` maps bots' names to their skills, or `ranks` gives every game's ranks by position,
    as a tuple, or as a list of them, game by game.
    `cpu_seconds` maps bots' names to their thinking time, over one decision in each game.
    The match takes a second longer than that.
    """
    plan = plan_of(match)
    rng = random.Random(Match.objects.filter(pk__lt=match.pk).count())
    games = []
    for board, leg in product(range(plan.boards), range(plan.legs)):
        form = [rng.gauss((strength or {}).get(name, 0), luck) for name in plan.bots]
        given = ranks[len(games)] if isinstance(ranks, list) else ranks
        by_position = given or [sum(other > own for other in form) for own in form]
        by_seat = tuple(by_position[position] for position in plan.seating(leg))
        scores, tallies = (0,) * plan.players, (Tally(),) * plan.players
        games.append(GameResult(board, leg, 1, scores, by_seat, tallies, b""))
    reports = tuple(
        BotReport(None, "", (cpu_seconds or {}).get(name, 0), len(games), ()) for name in plan.bots
    )
    seconds = 1 + sum(report.cpu_seconds for report in reports)
    finish_match(claim(match) or job_of(match), Outcome(Record(plan, games), reports, seconds))
    match.refresh_from_db()
    return match


def run_until_idle(league, strength=None, workers=2):
    for _ in range(500):
        apply_results(league)
        schedule(league, workers=workers)
        match = min(
            league.matches.pending(), key=lambda m: (job_of(m).priority, m.pk), default=None
        )
        if match is None:
            league.refresh_from_db()
            return
        finish(match, strength)
    raise AssertionError("The ladder never went idle.")


def ratings(league):
    rows = Rating.objects.filter(version__league=league, games__gt=0)
    return {row.version.bot.name: (row.mu, row.sigma, row.games) for row in rows}
