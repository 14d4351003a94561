"""Read the field, a league's active versions and unrated matches, for the matchmaker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from uno_arena.bots.speed import is_far_slower, is_slow
from uno_arena.jobs.dispatcher import seconds_used
from uno_arena.jobs.models import Job, share_for
from uno_arena.jobs.queues import Queue
from uno_arena.ladder.matchmaking import Candidate, Contender, Need, Quota, waiting_line
from uno_arena.ladder.models import Rating, RatingChange
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat

#: What an unfinished match is charged to its share, until its true time is known.
_SECONDS_A_MATCH = 2.0
#: Opponents from longer ago than this many matches count as fresh again.
_RECENT_MATCHES = 50
_RATING_COLUMNS = ("mu", "sigma", "games", "uncounted_games", "fresh_target", "uneven")


@dataclass(frozen=True, slots=True)
class PendingMatch:
    """A rated match that has not reached the ratings yet."""

    table: list[int]  #: The rated versions.
    games: int
    priority: int
    share: str
    queue: str
    slowest: float = 0  #: The seconds that its slowest bot takes for a game.
    played: bool = False
    repeats_deals: bool = True


class Field:
    """A league's field in a few queries. Pending games count as played, so none is asked twice.

    `speeds` has each version's seconds for a game.
    """

    def __init__(self, league: League) -> None:
        self._quota = Quota(league.placing_games, league.game_budget)
        self._league = league
        self.contenders, self.speeds = _contenders(league)
        self.has_entries = any(each.owner is not None for each in self.contenders.values())
        self._provisional = {
            pk
            for pk, contender in self.contenders.items()
            if contender.games < league.placing_games
        }
        self.pending: list[PendingMatch] = []
        for match in _pending_matches(league):
            self.add(match)

    def add(self, match: PendingMatch) -> None:
        self.pending.append(match)
        for version in match.table:
            contender = self.contenders.get(version)
            # A bot is placed without the games that a far slower opponent is sitting on.
            if contender and (
                match.played or not is_far_slower(match.slowest, self.speeds[version])
            ):
                self.contenders[version] = replace(contender, games=contender.games + match.games)

    def line(self) -> list[Candidate]:
        """List who should play, next first. Nobody is a close call until they are placed."""
        line = waiting_line(list(self.contenders.values()), self._quota, self._served())
        return [
            candidate
            for candidate in line
            if candidate.need is not Need.CLOSE_CALL
            or candidate.contender.id not in self._provisional
        ]

    def _served(self) -> dict[int | None, float]:
        """The workers' time that each owner's share has lately had, or is about to have."""
        used = self._used.copy()
        for match in self.pending:
            if not match.played:
                used[match.share] += _SECONDS_A_MATCH
        owners = {contender.owner for contender in self.contenders.values()}
        return {owner: used[share_for(owner)] for owner in owners}

    @cached_property
    def _used(self) -> defaultdict[str, float]:
        return seconds_used(Queue.MATCHES, Queue.SLOW)

    def met_by(self, version: int) -> Counter[int]:
        latest = RatingChange.objects.filter(version=version).order_by("-order")[:_RECENT_MATCHES]
        seats = Seat.objects.filter(match__in=latest.values("match"), rated=True)
        met = Counter(seats.values_list("version", flat=True))
        for match in self.pending:
            if version in match.table:
                met.update(match.table)
        return met


def _contenders(league: League) -> tuple[dict[int, Contender], dict[int, float]]:
    """The active versions, and each one's seconds for a game."""
    rows = (
        league.versions.active()
        .not_secret()
        .values_list(
            *("pk", "bot__entrant", "bot__house", "seconds_per_game"),
            *(f"rating__{column}" for column in _RATING_COLUMNS),
        )
    )
    contenders, speeds = {}, {}
    for pk, owner, house, measured, *columns in rows.order_by("pk"):
        known = zip(_RATING_COLUMNS, columns, strict=True)
        rating = Rating(**{column: value for column, value in known if value is not None})
        speeds[pk] = measured or 0
        contenders[pk] = Contender(
            pk,
            owner=None if house else owner,
            skill=rating.skill,
            games=rating.counted_games,
            costly=is_slow(speeds[pk]),
            uncounted=rating.uncounted_games,
            fresh_target=rating.fresh_target,
            uneven=rating.uneven,
        )
    return contenders, speeds


def _pending_matches(league: League) -> list[PendingMatch]:
    unrated = [Match.Status.QUEUED, Match.Status.RUNNING, Match.Status.FINISHED]
    matches = league.matches.filter(status__in=unrated, rated=True, rating_order=None)
    pending: dict[int, PendingMatch] = {}
    rows = matches.filter(seats__rated=True).values_list(
        "pk", "status", "games", "seats__version", "seats__version__seconds_per_game"
    )
    jobs = Job.objects.unfinished().filter(
        kind=Job.Kind.MATCH, subject__in=[row[0] for row in rows]
    )
    by_match = {job.subject: job for job in jobs}
    for pk, status, games, version, speed in rows:
        # A match that has been played has no job, and takes no room in any queue.
        job = by_match.get(pk) or Job(priority=Job.Priority.NORMAL)
        played = status == Match.Status.FINISHED
        match = pending.get(pk) or PendingMatch(
            [], games, job.priority, job.share, job.queue, played=played
        )
        slowest = max(match.slowest, speed or 0)
        pending[pk] = replace(match, table=[*match.table, version], slowest=slowest)
    return list(pending.values())
