"""A version's past on the ladder: its rating over time, and how it fared against whom."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Window
from django.db.models.functions import Mod, RowNumber

from arena.evaluation.win_rate import WinRate
from uno_arena.bots.models import Bot, Version
from uno_arena.ladder.models import Rating, RatingChange
from uno_arena.ladder.skill import Skill
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.results import compare_ranks

#: Head-to-head results look this far back, so that a house bot's page costs no more than another.
RECENT_MATCHES = 100


@dataclass(frozen=True, slots=True)
class RatingPoint:
    version_number: int
    when: datetime
    skill: Skill
    games: int


@dataclass(frozen=True, slots=True)
class Rivalry:
    opponent: Version  #: With its bot and owner loaded.
    rate: WinRate  #: Of the games in which one finished ahead of the other.


def skill_of(version: Version) -> tuple[Skill, int]:
    """Return a version's skill and rated games, whether or not it is still on the ladder."""
    rating = Rating.objects.filter(version=version).first() or Rating()
    return rating.skill, rating.games


def rating_changes(match: Match) -> dict[int, RatingChange]:
    """Map version ids to what a match did to them. Empty if it doesn't count, or not yet."""
    return {change.version_id: change for change in match.rating_changes.all()}


def rating_history(bot: Bot, most: int = 200) -> list[RatingPoint]:
    """List a bot's rating after each match, oldest first, skipping evenly to fit in `most`."""
    changes = RatingChange.objects.filter(version__bot=bot)
    stride = -(-changes.count() // most) or 1
    age = Window(RowNumber(), order_by=F("order").desc()) - 1
    kept = changes.annotate(skipped=Mod(age, stride)).filter(skipped=0).values("pk")
    rows = (
        RatingChange.objects.filter(pk__in=kept)
        .order_by("order")
        .values_list("version__number", "match__finished_at", "mu", "sigma", "games")
    )
    return [
        RatingPoint(number, when, Skill(mu, sigma), games)
        for number, when, mu, sigma, games in rows
        if when
    ]


def head_to_head(version: Version, most: int = 20) -> list[Rivalry]:
    """List a version's results against those it has met most in its latest rated matches."""
    latest = version.rating_changes.order_by("-order")[:RECENT_MATCHES]
    ranks = dict(latest.values_list("match", "match__packed_ranks"))
    tables: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for match, seated, rated in Seat.objects.filter(match__in=list(ranks)).values_list(
        "match", "version", "rated"
    ):
        tables[match].append((seated, rated))

    wins, games = Counter[int](), Counter[int]()
    for match, table in tables.items():
        # Slicing the packed ranks is many times quicker than unpacking them.
        packed, seats = bytes(ranks[match]), len(table)
        own = packed[table.index((version.pk, True)) :: seats]
        for position, (opponent, rated) in enumerate(table):
            if rated and opponent != version.pk:
                ahead, behind = compare_ranks(own, packed[position::seats])
                wins[opponent] += ahead
                games[opponent] += ahead + behind

    rivals = [opponent for opponent, _ in games.most_common(most)]
    versions = Version.objects.select_related("bot__entrant__contact").in_bulk(rivals)
    return [Rivalry(versions[rival], WinRate(wins[rival], games[rival])) for rival in rivals]
