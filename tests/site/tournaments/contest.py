"""Set up tournaments and run them on scripted results."""

from tests.site.factories import make_match, make_user, make_version
from tests.site.ladder.scripted import finish
from uno_arena.ladder.results import apply_results
from uno_arena.tournaments.planning import plan_tournament, start
from uno_arena.workflows.tournaments import advance


def entries(league, names):
    """One bot and owner for each name. Until they have played, they are seeded in this order."""
    return [make_version(league, make_user(f"owner-{name}"), name) for name in names]


def beat(winner, loser):
    """Rates a short match in which the winner takes every game."""
    finish(make_match(winner.league, [winner, loser]), ranks=(0, 1))
    apply_results(winner.league)


def started(actor, league, format_, games=4):
    return start(plan_tournament(actor, league, name="Final", format=format_, games=games))


def run_to_end(tournament, strength=None):
    for _ in range(100):
        advance(workers=2)
        tournament.refresh_from_db()
        if not tournament.is_running:
            return tournament
        for match in tournament.league.matches.pending():
            finish(match, strength)
    raise AssertionError("The tournament is stuck.")
