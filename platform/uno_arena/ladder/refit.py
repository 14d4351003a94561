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
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from uno_arena.bots.models import Version
from uno_arena.ladder.fit.fresh_games import games_owed, games_played, uncounted_games
from uno_arena.ladder.fit.pairs import Result
from uno_arena.ladder.fit.skills import fit_field, is_small
from uno_arena.ladder.matchmaking import Quota
from uno_arena.ladder.models import Ladder, Rating, RatingChange, save_ratings
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import is_rebuilding, listed
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Seat

#: After a background refit, the next waits this many times as long as it took.
REST = 9


@dataclass(frozen=True, slots=True)
class _State:
    """The inputs of a fit: how many results have been applied, and who is on the ladder."""

    ladder: Ladder
    field: list[int]
    house: list[int]
    games: int  #: The sum of every listed version's rated games.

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
    """Whether the last fit had every applied result, and exactly the versions now listed."""
    return _State.of(league).fitted


def leagues_to_refit() -> list[League]:
    """List the leagues whose fit is out of date, and whose wait since the last fit is over."""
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


def has_small_field(league: League) -> bool:
    """Whether a fit is so quick that nobody would notice the wait."""
    state = _State.of(league)
    return is_small(len(state.field), state.games // league.games_per_match)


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
    """A season that ended with no fit keeps the TrueSkill ratings by which it was ranked."""
    ended_unfitted = league.sealed_at and not state.ladder.fitted
    return not (state.fitted or ended_unfitted or is_rebuilding(league))


def _refit(league: League, state: _State) -> bool:
    started = time.monotonic()
    applied = RatingChange.objects.filter(order__lte=state.ladder.applied)
    results = results_of(applied.filter(version__in=listed(league)).values("match"))
    skills, uneven = fit_field(results, state.field, state.house)
    ratings = _games_needed(league, state, results, uneven)
    rest = timedelta(seconds=REST * (time.monotonic() - started))
    with transaction.atomic():
        league = lock_league(league.pk)
        ladder = Ladder.objects.get(league=league)
        if (ladder.fitted, ladder.rewinds) != (state.ladder.fitted, state.ladder.rewinds):
            return False  # Another fit was stored, or a result was taken back, in the meantime.
        save_ratings(ratings, "uncounted_games", "fresh_target", "uneven", "widening")
        _store_skills(league, skills, state.ladder.applied)
        ladder.fitted = state.digest
        ladder.next_refit_at = None if league.sealed_at else timezone.now() + rest
        ladder.save()
    return True


def _games_needed(
    league: League, state: _State, results: Sequence[Result], uneven: set[int]
) -> list[Rating]:
    """Work out the columns that tell the matchmaker who needs more games."""
    uncounted = uncounted_games(results, state.field, state.house)
    quota = Quota(league.placing_games, league.game_budget)
    owed = games_owed(results, {pk: quota.to_judge(uneven=pk in uneven) for pk in state.field})
    games = games_played(results)
    return [
        Rating(
            version_id=pk,
            uncounted_games=uncounted[pk],
            fresh_target=games[pk] - uncounted[pk] + owed[pk] if owed[pk] else 0,
            uneven=pk in uneven,
        )
        for pk in state.field
    ]


def _store_skills(league: League, skills: dict[int, Skill], applied: int) -> None:
    """Store a fit as each version's rating, and as the outcome of its latest match.

    A version that is not in the fit, because it or all its opponents have left, keeps its rating.
    """
    during_the_fit = league.matches.filter(rating_order__gt=applied)
    for change in RatingChange.objects.filter(match__in=during_the_fit):
        if skill := skills.get(change.version_id):
            skills[change.version_id] = skill.updated_like(change.before, change.after)
    ratings = [Rating(version_id=pk, mu=each.mu, sigma=each.sigma) for pk, each in skills.items()]
    save_ratings(ratings, "mu", "sigma")
    latest = RatingChange.objects.filter(version=OuterRef("pk")).order_by("-order").values("pk")
    own = Rating.objects.filter(version=OuterRef("version"))
    RatingChange.objects.filter(pk__in=listed(league).values(latest=Subquery(latest[:1]))).update(
        mu=Subquery(own.values("mu")), sigma=Subquery(own.values("sigma"))
    )
