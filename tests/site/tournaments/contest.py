"""Set up tournaments and run them on scripted results."""

from tests.site.factories import make_user, make_version
from tests.site.ladder.scripted import finish
from uno_arena.ladder.models import Rating
from uno_arena.tournaments.planning import plan_tournament, start
from uno_arena.tournaments.running import advance


def entries(league, names):
    """One bot and owner for each name, standing on the ladder in this order."""
    versions = [make_version(league, make_user(f"owner-{name}"), name) for name in names]
    for place, version in enumerate(versions):
        Rating.objects.create(version=version, mu=30 - place, sigma=0.2, games=600)
    return versions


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
