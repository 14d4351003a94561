"""One well-known bot to compare the others with, since a rating alone means little to a reader."""

from statistics import NormalDist

from django.db.models import Case, When

from uno_arena.bots.models import Version
from uno_arena.ladder.skill import GAME_SPREAD, Skill
from uno_arena.ladder.standings import listed
from uno_arena.leagues.models import League


def yardstick_of(league: League) -> Version | None:
    """`counter`, or else the oldest house bot, or else the oldest bot, of those with a rating."""
    rated = listed(league).filter(rating__games__gt=0).select_related("bot", "rating")
    preference = Case(
        When(bot__house=True, bot__name="counter", then=0), When(bot__house=True, then=1), default=2
    )
    return rated.order_by(preference, "pk").first()


def chance_against(yardstick: Version, skill: Skill) -> float:
    """The share of games in which a bot of this skill is expected to finish ahead."""
    return NormalDist(sigma=GAME_SPREAD).cdf(skill.mu - yardstick.rating.mu)
