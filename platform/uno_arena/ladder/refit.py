"""Keep a league's standings fitted to the results among the versions that are on its ladder."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from uno_arena.bots.models import Version
from uno_arena.ladder.fit.fresh_games import games_owed, games_played, uncounted_games
from uno_arena.ladder.fit.pairs import Result
from uno_arena.ladder.fit.skills import fit_field, is_small
from uno_arena.ladder.matchmaking import Quota
from uno_arena.ladder.models import Ladder, Rating, RatingChange
from uno_arena.ladder.standings import is_rebuilding, listed
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Seat

#: After a background refit, the next waits this many times as long as it took.
REST = 9

_ALWAYS_STORED = ["uncounted_games", "fresh_target", "uneven", "widening"]
_FIT = ["fit_mu", "fit_sigma", "fit_games"]


@dataclass(frozen=True, slots=True)
class _State:
    """What a fit of a league would rest on, at one moment."""

    ladder: Ladder
    field: list[int]
    house: list[int]
    games: int  #: Of the whole field, added up.

    @classmethod
    def of(cls, league: League) -> Self:
        ladder = Ladder.objects.filter(league=league).first() or Ladder(league=league)
        rows = listed(league).order_by("pk").values_list("pk", "bot__house", "rating__games")
        return cls(
            ladder,
            field=[pk for pk, _, _ in rows],
            house=[pk for pk, house, _ in rows if house],
            games=sum(games or 0 for _, _, games in rows),
        )

    @property
    def digest(self) -> str:
        basis = self.ladder.applied, self.ladder.rewinds, self.field
        return hashlib.sha256(repr(basis).encode()).hexdigest()

    @property
    def fitted(self) -> bool:
        unplayed = not (self.ladder.applied or self.ladder.fitted)
        return unplayed or self.ladder.fitted == self.digest


def is_fitted(league: League) -> bool:
    """Whether the standings take in every applied result, and every arrival and departure."""
    return _State.of(league).fitted


def leagues_to_refit() -> list[League]:
    """List the leagues whose fit is out of date, and that have rested since their last."""
    rested = League.objects.exclude(ladder__next_refit_at__gt=timezone.now())
    # Only a ruling changes an ended season, and every ruling sets the time of its next refit.
    rested = rested.exclude(sealed_at__isnull=False, ladder__next_refit_at=None)
    return [league for league in rested if _is_due(league, _State.of(league))]


def refit(league: League) -> bool:
    """Fit the league again if it is out of date, and return whether a fit was stored.

    It takes the league's lock only to store the numbers. Any number of processes may call it.
    """
    league = League.objects.get(pk=league.pk)
    state = _State.of(league)
    return _is_due(league, state) and _refit(league, state)


def refit_if_small(league: League) -> None:
    """Refit a field that is small enough for nobody to notice the wait."""
    league = League.objects.get(pk=league.pk)
    state = _State.of(league)
    small = is_small(len(state.field), state.games // league.games_per_match)
    if small and _is_due(league, state):
        _refit(league, state)


def load_results(versions: QuerySet[Version]) -> list[Result]:
    """Read every match that counts towards the ratings and in which one of these versions sat."""
    return results_of(RatingChange.objects.filter(version__in=versions).values("match"))


def results_of(matches: QuerySet[RatingChange, Any]) -> list[Result]:
    """Read the matches whose ids this query selects."""
    rows = (
        Seat.objects.filter(match__in=matches, rated=True)
        .order_by("match")
        .values_list(
            "match", "match__games", "match__packed_ranks", "position", "version", "failure"
        )
    )
    results = []
    for (match, games, packed), seats in groupby(rows, itemgetter(0, 1, 2)):
        ranks, failed, step = {}, [], len(packed) // games
        for *_, position, version, failure in seats:
            ranks[version] = bytes(packed)[position::step]
            if failure:
                failed.append(version)
        results.append(Result.of(match, ranks, failed))
    return results


def _is_due(league: League, state: _State) -> bool:
    """A season that ended with no fit keeps the live ratings by which it was ranked."""
    ended_unfitted = league.sealed_at and not state.ladder.fitted
    return not (state.fitted or ended_unfitted or is_rebuilding(league))


def _refit(league: League, state: _State) -> bool:
    started = time.monotonic()
    ratings = _fit(league, state)
    rest = timedelta(seconds=REST * (time.monotonic() - started))
    return _store(league, state, ratings, rest)


def _fit(league: League, state: _State) -> list[Rating]:
    results = load_results(listed(league))
    skills, uneven = fit_field(results, state.field, state.house)
    uncounted = uncounted_games(results, state.field, state.house)
    quota = Quota(league.placing_games, league.game_budget)
    owed = games_owed(results, {pk: quota.to_judge(uneven=pk in uneven) for pk in state.field})
    games = games_played(results)
    ratings = []
    for version in state.field:
        rating = Rating(
            version_id=version, uncounted_games=uncounted[version], uneven=version in uneven
        )
        if owed[version]:
            rating.fresh_target = games[version] - uncounted[version] + owed[version]
        if skill := skills.get(version):
            rating.fit_mu, rating.fit_sigma = skill.mu, skill.sigma
            rating.fit_games = games[version]
        ratings.append(rating)
    return ratings


@transaction.atomic
def _store(league: League, state: _State, ratings: Sequence[Rating], rest: timedelta) -> bool:
    """Store a fit, unless another was stored or a result was taken back while it was made."""
    league = lock_league(league.pk)
    ladder = Ladder.objects.get(league=league)
    if (ladder.fitted, ladder.rewinds) != (state.ladder.fitted, state.ladder.rewinds):
        return False
    # A version that has left, or all of whose opponents have, keeps its last fit. But not if some
    # of the games in it have been struck out.
    struck = Rating.objects.filter(version__league=league, games__lt=F("fit_games"))
    struck.update(fit_mu=None, fit_sigma=None, fit_games=0)
    _upsert([each for each in ratings if each.fit_mu is None], _ALWAYS_STORED)
    _upsert([each for each in ratings if each.fit_mu is not None], _ALWAYS_STORED + _FIT)
    ladder.fitted = state.digest
    ladder.next_refit_at = None if league.sealed_at else timezone.now() + rest
    ladder.save()
    return True


def _upsert(ratings: Sequence[Rating], fields: Sequence[str]) -> None:
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["version"], update_fields=fields
    )
