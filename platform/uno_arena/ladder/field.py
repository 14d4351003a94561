"""Read the field, a league's active versions and unrated matches, for the matchmaker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from django.db.models import Sum
from django.utils import timezone

from uno_arena.ladder.matchmaking import Candidate, Contender, Need, Quota, waiting_line
from uno_arena.ladder.models import RatingChange
from uno_arena.ladder.skill import Skill
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.queue import SHARE_WINDOW

#: Known to think long before any match has measured it.
_COSTLY_HOUSE_BOTS = frozenset({"search"})
#: Ten times a plain bot's thinking, and a tenth of the default allowance.
_COSTLY_SECONDS_A_DECISION = 0.0005
#: What an unfinished match is charged to its sponsor, until its true time is known.
_SECONDS_A_MATCH = 2.0
#: Opponents from longer ago than this many matches count as fresh again.
_RECENT_MATCHES = 50


@dataclass(frozen=True, slots=True)
class PendingMatch:
    """A rated match that has not reached the ratings yet."""

    table: list[int]  #: The rated versions.
    games: int
    priority: int
    sponsor: int | None
    played: bool = False


class Field:
    """A league's field in three queries. Pending games count as played, so none is asked twice."""

    def __init__(self, league: League) -> None:
        self._quota = Quota(league.placing_games, league.game_budget)
        self.contenders = _contenders(league)
        self._provisional = {
            pk
            for pk, contender in self.contenders.items()
            if contender.games < league.placing_games
        }
        self.pending: list[PendingMatch] = []
        self._served = _seconds_served()
        for match in _pending_matches(league):
            self.add(match)

    def add(self, match: PendingMatch) -> None:
        self.pending.append(match)
        if not match.played:
            self._served[match.sponsor] += _SECONDS_A_MATCH
        for version in match.table:
            if contender := self.contenders.get(version):
                self.contenders[version] = replace(contender, games=contender.games + match.games)

    def line(self) -> list[Candidate]:
        """List who should play, next first. Nobody is a close call until they are placed."""
        line = waiting_line(list(self.contenders.values()), self._quota, self._served)
        return [
            candidate
            for candidate in line
            if candidate.need is not Need.CLOSE_CALL
            or candidate.contender.id not in self._provisional
        ]

    def met_by(self, version: int) -> Counter[int]:
        latest = RatingChange.objects.filter(version=version).order_by("-order")[:_RECENT_MATCHES]
        seats = Seat.objects.filter(match__in=latest.values("match"), rated=True)
        met = Counter(seats.values_list("version", flat=True))
        for match in self.pending:
            if version in match.table:
                met.update(match.table)
        return met


def _contenders(league: League) -> dict[int, Contender]:
    rows = league.versions.active().values_list(
        *("pk", "bot__owner", "bot__house", "bot__name"),
        *("rating__mu", "rating__sigma", "rating__games"),
        *("career__cpu_seconds", "career__decisions"),
    )
    return {
        pk: Contender(
            pk,
            owner=None if house else owner,
            skill=Skill() if mu is None else Skill(mu, sigma),
            games=games or 0,
            costly=(
                name in _COSTLY_HOUSE_BOTS
                if house
                else bool(decisions) and cpu / decisions > _COSTLY_SECONDS_A_DECISION
            ),
        )
        for pk, owner, house, name, mu, sigma, games, cpu, decisions in rows.order_by("pk")
    }


def _pending_matches(league: League) -> list[PendingMatch]:
    unrated = [Match.Status.QUEUED, Match.Status.RUNNING, Match.Status.FINISHED]
    matches = league.matches.filter(status__in=unrated, rated=True, rating_order=None)
    pending: dict[int, PendingMatch] = {}
    for pk, status, games, priority, sponsor, version in matches.filter(
        seats__rated=True
    ).values_list("pk", "status", "games", "priority", "sponsor", "seats__version"):
        played = status == Match.Status.FINISHED
        pending.setdefault(pk, PendingMatch([], games, priority, sponsor, played)).table.append(
            version
        )
    return list(pending.values())


def _seconds_served() -> dict[int | None, float]:
    # Over all leagues, since they share the workers.
    lately = Match.objects.filter(finished_at__gte=timezone.now() - SHARE_WINDOW)
    return defaultdict(float, lately.values_list("sponsor").annotate(Sum("seconds")))
