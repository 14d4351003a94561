"""The end of a league: once its last entry is placed, the standings stay as its record."""

from django.db import transaction
from django.utils import timezone

from uno_arena.bots.models import Version
from uno_arena.entrants.deadlines import last_deadline
from uno_arena.ladder import run_off
from uno_arena.ladder.models import Ladder, Rating, save_ratings
from uno_arena.ladder.refit import is_fitted
from uno_arena.leagues.models import League, is_past
from uno_arena.matches.results import void_match


def entries_have_closed(league: League) -> bool:
    """Whether the league has closed, and the last extension has run out as well."""
    if not league.has_closed():
        return False
    deadline = last_deadline(league)
    return deadline is not None and is_past(deadline)


def finish(league: League) -> None:
    """Start the run-off of a closed league that has nothing left to play, or else end its season.

    Both wait until the fit has every result. The caller holds the league's lock.
    """
    if is_fitted(league) and not run_off.start(league):
        seal(league)


@transaction.atomic
def seal(league: League) -> None:
    """Fix who is in the standings. The caller holds the league's lock."""
    for match in league.matches.pending().filter(rated=True):
        void_match(match, "The season ended first.")
    Rating.objects.filter(version__league=league).update(in_record=False, noted_rank=None)
    active = league.versions.not_secret().filter(status=Version.Status.ACTIVE)
    save_ratings([Rating(version=each, in_record=True) for each in active.only("pk")], "in_record")
    Ladder.objects.filter(league=league).update(next_refit_at=None)
    # The rules are stored as they now stand, since later corrections must not change the record.
    league.rules, league.sealed_at = league.rule_set.as_dict(), timezone.now()
    league.save(update_fields=["rules", "sealed_at"])
