"""What an upload would earn: a short match against each baseline, on deals of its own."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from uno_arena.bots.models import Version
from uno_arena.classroom.marks import Attempt, Scheme, scheme_for
from uno_arena.classroom.models import Mark
from uno_arena.classroom.stopping import ESTIMATE_GAMES
from uno_arena.entrants.deadlines import days_late
from uno_arena.leagues.models import lock_league
from uno_arena.matches import pacing
from uno_arena.matches.models import Match, MatchQuerySet, Seat
from uno_arena.matches.queue import queue_match, retryable
from uno_arena.matches.results import void_match

_FEWEST_GAMES = 40
# For all the baselines together. Against slow ones, fewer games are played.
_SECONDS = 25


@dataclass(frozen=True)
class Estimate:
    scheme: Scheme
    mark: Mark  #: Never saved.
    ready: bool

    @property
    def attempts(self) -> list[Attempt]:
        return self.scheme.attempts(self.mark)


def estimate_of(version: Version) -> Estimate | None:
    """Read a version's estimate, and queue any games that it lacks. None if there is no scheme."""
    league, scheme = version.league, scheme_for(version.league)
    if not scheme.lines:
        return None
    _queue_what_is_missing(version, scheme)
    mark, matches = Mark(), _matches_of(version)
    wins, games = Counter[int](), Counter[int]()
    for match in matches.filter(status=Match.Status.FINISHED).prefetch_related("seats"):
        own, baseline, *_ = match.seats.all()
        wins[baseline.version_id] += own.wins
        games[baseline.version_id] += own.games
    mark.results = {str(pk): [wins[pk], games[pk]] for pk in games}
    mark.set_lateness(days_late(version.bot.entrant, league, version.received_at), league)
    mark.score(scheme.lines)
    return Estimate(scheme, mark, ready=version.passed_check and not matches.pending().exists())


def start_estimate(version: Version) -> None:
    """Queue a new upload's games, ahead of any that its bot's earlier versions still wait for."""
    if version.status == Version.Status.ACTIVE and not version.bot.by_staff:
        estimates = Match.objects.filter(kind=Match.Kind.ESTIMATE, status=Match.Status.QUEUED)
        earlier = {"version__bot": version.bot_id, "version__number__lt": version.number}
        for match in estimates.with_seat(position=0, **earlier):
            void_match(match, "A newer version has been uploaded.")
        _queue_what_is_missing(version, scheme_for(version.league))


def _queue_what_is_missing(version: Version, scheme: Scheme) -> None:
    if not version.passed_check or version.erased or version.bot.disqualified:
        return
    if not _unmet(version, scheme):
        return
    with transaction.atomic():
        league = lock_league(version.league_id)
        for baseline in _unmet(version, scheme):
            table = [version, *[baseline] * (league.bots_per_match - 1)]
            each = pacing.expected_seconds([seat.seconds_per_game or 0 for seat in table], 1)
            games = int(_SECONDS / len(scheme.baselines) / each)
            queue_match(
                league,
                table,
                kind=Match.Kind.ESTIMATE,
                rated=False,
                games=min(max(games, _FEWEST_GAMES), ESTIMATE_GAMES),
                share=version.bot.share,
                staff_only=True,
            )


def _unmet(version: Version, scheme: Scheme) -> list[Version]:
    """A match that the hosts gave up on counts as met, and waits for an admin to retry it."""
    matches = _matches_of(version)
    tried = matches.exclude(status=Match.Status.VOID) | matches.filter(pk__in=retryable())
    met = set(Seat.objects.filter(match__in=tried, position=1).values_list("version", flat=True))
    return [each for each in scheme.baselines if each.pk not in met and not each.bot.disqualified]


def _matches_of(version: Version) -> MatchQuerySet:
    return Match.objects.filter(kind=Match.Kind.ESTIMATE).with_seat(version=version, position=0)
