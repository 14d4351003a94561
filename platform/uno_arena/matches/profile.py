"""How a version plays and where it loses, in queries that don't grow with its league's matches."""

from dataclasses import dataclass

from django.db.models import F, Prefetch, QuerySet, Sum

from uno_arena.bots.models import Version
from uno_arena.leagues.models import League
from uno_arena.matches.careers import counted_seats
from uno_arena.matches.models import TALLIES, Career, Match, Seat

_CLASSIC_DECISIONS_A_GAME = 300


@dataclass(frozen=True)
class Style:
    """Rates over rated games. Each is None until there is something to divide by."""

    bluffs_per_game: float | None
    bluffs_caught: float | None
    challenges_per_game: float | None
    challenges_right: float | None
    points_left_per_round: float | None
    cpu_ms_per_decision: float | None
    faults_per_game: float | None


def style_of(version: Version) -> Style:
    return _style(Career.objects.filter(version=version))


def style_of_field(league: League) -> Style:
    """Return the style of all the versions on the ladder, taken together."""
    return _style(
        Career.objects.filter(
            version__in=Version.objects.filter(league=league).active().not_secret()
        )
    )


def decisions_per_game(league_id: int) -> float:
    """How many decisions a seat is asked in a game, going by the league's latest matches."""
    latest = Match.objects.filter(league=league_id, status=Match.Status.FINISHED)
    latest = latest.exclude(kind=Match.Kind.PRACTICE).order_by("-pk")
    seats = Seat.objects.filter(match__in=latest.values("pk")[:20], failure="", decisions__gt=0)
    total = seats.aggregate(decisions=Sum("decisions"), games=Sum("games"))
    return total["decisions"] / total["games"] if total["games"] else _CLASSIC_DECISIONS_A_GAME


def _style(careers: QuerySet[Career]) -> Style:
    total = careers.aggregate(**{name: Sum(name, default=0) for name in TALLIES})

    def rate(part: str, whole: str, scale: int = 1) -> float | None:
        return scale * float(total[part]) / float(total[whole]) if total[whole] else None

    return Style(
        bluffs_per_game=rate("bluffs", "games"),
        bluffs_caught=rate("bluffs_caught", "bluffs"),
        challenges_per_game=rate("challenges", "games"),
        challenges_right=rate("challenges_won", "challenges"),
        points_left_per_round=rate("points_left", "rounds"),
        cpu_ms_per_decision=rate("cpu_seconds", "decisions", scale=1000),
        faults_per_game=rate("faults", "games"),
    )


def seats_with_bots(path: str = "seats") -> "Prefetch[str]":
    """Prefetch matches' seats, with their versions, bots and owners, in one more query."""
    return Prefetch(
        path, Seat.objects.select_related("version__bot__entrant__contact").defer("cause")
    )


def worst_losses(version: Version, most: int = 5) -> list[Seat]:
    """List a version's seats in the rated matches where it fell furthest short of its share."""
    seats = counted_seats().filter(
        version=version,
        games__gt=F("wins") * version.league.bots_per_match,
        match__rated=True,
        match__staff_only=False,
    )
    loaded = seats.select_related("match").prefetch_related(seats_with_bots("match__seats"))
    return list(loaded.order_by("wins", "-match_id")[:most])
