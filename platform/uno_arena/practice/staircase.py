"""The house bots as a staircase, with a lesson for each, and how far a bot has climbed it."""

from collections.abc import Iterable
from dataclasses import dataclass

from uno_arena.accounts.models import User
from uno_arena.ladder.standings import ranked_ids
from uno_arena.leagues.models import League
from uno_workbench.lessons import LESSONS, Lesson


@dataclass(frozen=True)
class Stair:
    lesson: Lesson
    beaten: bool
    """A placed version is ranked above the lesson's house bot."""

    @property
    def name(self) -> str:
        return self.lesson.opponent


def staircase(user: User, league: League) -> list[Stair]:
    """How far the best of the author's bots has climbed."""
    own = league.versions.filter(bot__in=league.bots.owned_by(user)).active()
    return climbed_by(own.values_list("pk", flat=True), league)


def climbed_by(version_ids: Iterable[int], league: League) -> list[Stair]:
    places = {pk: place for place, pk in enumerate(ranked_ids(league))}
    placed = league.versions.filter(rating__games__gte=league.placing_games).active()
    own = placed.filter(pk__in=version_ids).values_list("pk", flat=True)
    best = min((places[pk] for pk in own if pk in places), default=len(places))
    house = placed.filter(bot__house=True).values_list("bot__name", "pk")
    below = {name for name, pk in house if best < places.get(pk, -1)}
    return [Stair(lesson, lesson.opponent in below) for lesson in LESSONS]


def next_to_beat(stairs: list[Stair]) -> Stair | None:
    """The one after the highest that is beaten, since a league may have retired a lower one."""
    climbed = max((step for step, stair in enumerate(stairs, start=1) if stair.beaten), default=0)
    return next(iter(stairs[climbed:]), None)
