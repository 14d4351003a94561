"""A ladder match among uploads, as a worker with no spare sandboxes plays it."""

from arena.house import HOUSE_BOTS
from arena.referee.match import Match, new_seed
from arena.rules import Rules
from sandbox.backends import open_backend
from sandbox.errors import HostError
from sandbox.intake import read_path
from sandbox.limits import Limits


def microseconds_a_decision(seats: int, games: int, sandbox: str) -> float:
    """Time one leg among copies of `offensive`, each in a sandbox, including their starts."""
    from sandbox.host.match import play_match  # It needs Unix, and some cases don't.

    limits = Limits()
    match = Match(new_seed(), Rules(), ("upload",) * seats, games, repeats_deals=False)
    uploads = [read_path(HOUSE_BOTS["offensive"], limits)] * seats
    outcome = play_match(match, uploads, open_backend(sandbox), limits)
    if any(report.failure for report in outcome.reports):
        raise HostError("The benchmark's bot failed here. Run: uno-arena doctor")
    return 1e6 * outcome.seconds / sum(report.decisions for report in outcome.reports)
